version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - act: click
    target: {role: tab, name: {contains: Section}}
  - act: click
    target: {role: button, name: Submit}
