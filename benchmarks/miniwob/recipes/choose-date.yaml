version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      day: >-
        {{ task.query | extract('Select (.*) as') }}
  - act: click
    target: {label: Date}
  - use: ../pick-date.yaml
    with: {day: "{{ day | date('%m/%d/%Y') }}"}
  - act: click
    target: {role: button, name: Submit}
