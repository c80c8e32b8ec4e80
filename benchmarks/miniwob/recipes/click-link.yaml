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
  - act: click
    target: {text: "{{ word }}", within: {id: area}, nth: 1}
