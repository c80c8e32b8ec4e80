version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      name: >-
        {{ task.query | extract('"(.*)"') }}
  - act: click
    target: {role: button, name: "{{ name }}", nth: 1}
