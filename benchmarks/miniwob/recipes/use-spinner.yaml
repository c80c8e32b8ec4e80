version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      wanted: >-
        {{ task.query | extract('Select (.*) with') }}
  # The page wants its arrows used, and they have no name.
  - for_each: range(wanted | int | abs) | list
    as: notch
    steps:
      - act: click
        target: {css: ".ui-spinner-{{ 'up' if wanted | int > 0 else 'down' }}"}
  - expect: {role: spinbutton, value: "{{ wanted }}"}
  - act: click
    target: {role: button, name: Submit}
