version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      path: >-
        {{ task.query | extract('Select (.*)') }}
  - act: menu
    value: "{{ path.split('>') }}"
