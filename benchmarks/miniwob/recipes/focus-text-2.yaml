version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      place: >-
        {{ task.query | extract('([0-9])') }}
  - act: focus
    target: {role: textbox, nth: "{{ place }}"}
