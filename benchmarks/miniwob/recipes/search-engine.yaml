version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      search: >-
        {{ task.query | extract('"(.*)" and press .* the ([0-9])') }}
  - set: {index: "{{ search[1] | int - 1 }}"}
  - act: fill
    target: {role: textbox}
    value: "{{ search[0] }}"
  - act: click
    target: {role: button, name: Search}
  - act: click
    target: {role: link, name: "{{ index // 3 + 1 }}"}
  - act: click
    target: {role: link, within: {id: page-content}, nth: "{{ index % 3 + 1 }}"}
