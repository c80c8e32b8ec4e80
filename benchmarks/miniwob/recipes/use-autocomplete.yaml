version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      start: >-
        {{ task.query | extract('starts with "([^"]*)"') }}
      end: >-
        {{ task.query | extract('ends with "(.*)"') if 'ends with' in task.query else '' }}
  - act: type
    target: Tags
    value: "{{ start }}"
  - wait_for: {role: listitem}
  - observe: {role: listitem}
    all: true
    as: offers
  - for_each: offers
    as: offer
    steps:
      - if: offer.startswith(start) and offer.endswith(end)
        steps:
          - act: click
            target: {role: listitem, text: "{{ offer }}"}
          - break: true
  - act: click
    target: {role: button, name: Submit}
