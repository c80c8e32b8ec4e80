version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      move: >-
        {{ task.query | extract('Drag (.*?) ((?:to|up|down) .*)') }}
  - observe: {role: listitem}
    all: true
    as: items
  - set: {start: "{{ items.index(move[0]) + 1 }}"}
  - set:
      end: >-
        {{ 1 if 'top' in move[1] else items | length if 'bottom' in move[1]
        else start - 1 if 'up by' in move[1] else start + 1 if 'down by' in move[1]
        else move[1] | extract('([0-9])') | int }}
  - act: drag
    target: {role: listitem, text: "{{ move[0] }}"}
    to: {role: listitem, nth: "{{ end }}"}
