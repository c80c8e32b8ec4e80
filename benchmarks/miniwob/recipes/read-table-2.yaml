version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - for_each: [ll1, ll2]
    as: caption
    steps:
      - observe: {id: "{{ caption }}"}
        as: key
      - observe: {role: cell, nth: 2, within: {role: row, has: "{{ key.rstrip(':') }}"}}
        as: value
      - act: fill
        target: "{{ key }}"
        value: "{{ value }}"
  - act: click
    target: {role: button, name: Submit}
