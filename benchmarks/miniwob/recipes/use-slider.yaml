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
  - observe: {id: val}
    as: shown
  - set: {gap: "{{ wanted | int - shown | int }}"}
  - act: press
    if: gap != 0
    target: {css: .ui-slider-handle}
    value: "{{ ['Right' if gap > 0 else 'Left'] * gap | abs }}"
  - act: click
    target: {role: button, name: Submit}
