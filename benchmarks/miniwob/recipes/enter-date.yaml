version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      day: >-
        {{ task.query | extract('Enter (.*) as') }}
  - act: fill
    target: {role: textbox}
    value: "{{ day | date('%m/%d/%Y') }}"
  - act: click
    target: {role: button, name: Submit}
