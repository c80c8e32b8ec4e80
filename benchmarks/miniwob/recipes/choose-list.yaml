version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      option: >-
        {{ task.query | extract('Select (.*) from the list') }}
  - act: select
    target: {role: combobox}
    value: "{{ option }}"
  - act: click
    target: {role: button, name: Submit}
