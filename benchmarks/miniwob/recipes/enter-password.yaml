version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      word: >-
        {{ task.query | extract('"(.*)"') }}
  - act: fill
    fields: {Password: "{{ word }}", Verify password: "{{ word }}"}
  - act: click
    target: {role: button, name: Submit}
