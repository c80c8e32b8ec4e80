version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - act: press
    target: {role: textbox, nth: 1}
    value: [Ctrl+A, Ctrl+C]
  - act: press
    target: {role: textbox, nth: 2}
    value: Ctrl+V
  - act: click
    target: {role: button, name: Submit}
