version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      name: >-
        {{ task.query | extract('"(.*)"') }}
  - for_each: range(8) | list
    as: folder
    steps:
      - if: {text: "{{ name }}", within: {id: tree}}
        break: true
      - act: click
        target: {css: .expandable-hitarea, nth: 1}
  - act: click
    target: {text: "{{ name }}", within: {id: tree}, nth: 1}
