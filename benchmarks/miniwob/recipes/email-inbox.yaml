version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      sender: >-
        {{ task.query | extract('email by (.*?) and') }}
  - act: click
    target: {text: "{{ sender }}", within: {id: main}, nth: 1}
  - if: "'trash icon' in task.query"
    act: click
    target: {css: .trash}
  - if: "'star icon' in task.query"
    act: click
    target: {css: .star}
  - if: "'reply to them' in task.query"
    steps:
      - act: click
        target: Reply
      - act: fill
        target: {role: textbox}
        value: >-
          {{ task.query | extract('"(.*)"') }}
      - act: click
        target: {id: send-reply}
  - if: "'forward that' in task.query"
    steps:
      - act: click
        target: Forward
      - act: fill
        target: to
        value: "{{ task.query | extract('email to (.*)[.]') }}"
      - act: click
        target: {id: send-forward}
