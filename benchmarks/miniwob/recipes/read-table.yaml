version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      key: >-
        {{ task.query | extract('value of (.*) into') }}
  - observe: {role: cell, nth: 2, within: {role: row, has: "{{ key }}"}}
    as: value
  - act: fill
    target: {role: textbox}
    value: "{{ value }}"
  - act: click
    target: {role: button, name: Submit}
