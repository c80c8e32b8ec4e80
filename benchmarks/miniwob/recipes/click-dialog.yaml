version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - act: click
    target: {role: button, name: Close, within: {role: dialog}}
