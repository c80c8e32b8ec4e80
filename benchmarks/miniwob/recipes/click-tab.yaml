version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      tab: >-
        {{ task.query | extract('on (.*)[.]') }}
  - act: click
    target: {role: tab, name: "{{ tab }}"}
