version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      word: >-
        {{ task.query | extract('"(.*)"') }}
  - for_each: [1, 2, 3]
    as: number
    steps:
      - act: click
        target: {role: tab, name: "Tab #{{ number }}"}
      - if: {text: "{{ word }}", within: {role: tabpanel}}
        steps:
          - act: click
            target: {text: "{{ word }}", within: {role: tabpanel}, nth: 1}
          - break: true
