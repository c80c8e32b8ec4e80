version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      text: >-
        {{ task.query | extract('"(.*)"') }}
  - act: fill
    target: {role: textbox}
    value: "{{ text }}"
  - act: click
    target: {role: button, name: Submit}
