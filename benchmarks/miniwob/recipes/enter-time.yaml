version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      time: >-
        {{ task.query | extract('([0-9]+):([0-9]+) ([AP])M') }}
  - act: fill
    target: {role: textbox}
    value: "{{ '%02d' | format(time[0] | int % 12 + (12 if time[2] == 'P' else 0)) }}:{{ time[1] }}"
  - act: click
    target: {role: button, name: Submit}
