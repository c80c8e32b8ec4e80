version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      name: >-
        {{ task.query | extract('Select (.*) and click') }}
  - act: check
    target: "{{ name }}"
  - act: click
    target: {role: button, name: Submit}
