version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      trip: >-
        {{ task.query | extract('Book the (.*) one-way flight from: (.*) to: (.*) on (.*)[.]') }}
  - for_each: [{field: From, place: "{{ trip[1] }}"}, {field: To, place: "{{ trip[2] }}"}]
    as: end
    steps:
      - act: fill
        target: "{{ end.field }}"
        value: "{{ end.place }}"
      - act: click
        target: {role: listitem, text: {contains: "{{ end.place }}"}, nth: 1}
  - act: click
    target: {label: Departure Date}
  - use: ../pick-date.yaml
    with: {day: "{{ trip[3] | date('%m/%d/%Y') }}"}
  - act: click
    target: {role: button, name: Search}
  - if: trip[0] == "cheapest"
    steps:
      - observe: {role: button, name: {contains: Book flight}}
        all: true
        as: offers
      - set:
          costs: "{{ offers | map('extract', '([0-9]+)') | map('int') | list }}"
    else:
      - observe: {text: {matches: "^[0-9]+h [0-9]+m$"}}
        all: true
        as: offers
      - set: {costs: []}
      - for_each: offers | map('extract', '([0-9]+)h ([0-9]+)m') | list
        as: time
        steps:
          - set: {costs: "{{ costs + [time[0] | int * 60 + time[1] | int] }}"}
  - act: click
    target: {role: button, name: {contains: Book flight}, nth: "{{ costs.index(costs | min) + 1 }}"}
