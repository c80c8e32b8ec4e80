version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - act: press
    target: {css: textarea}
    value: [Ctrl+A, Ctrl+C]
  - act: press
    target: {css: input}
    value: Ctrl+V
  - act: click
    target: {role: button, name: Submit}
