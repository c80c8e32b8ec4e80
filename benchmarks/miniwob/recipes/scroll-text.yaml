version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - observe: {role: textbox, nth: 1}
    as: passage
  - act: fill
    target: {role: textbox, nth: 2}
    value: "{{ passage.split() | last }}"
  - act: click
    target: {role: button, name: Submit}
