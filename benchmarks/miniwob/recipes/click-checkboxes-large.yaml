version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      names: >-
        {{ task.query | extract('Select (.*) and click') }}
  - for_each: names.split(", ") | reject("eq", "nothing") | list
    as: name
    steps:
      - act: check
        target: "{{ name }}"
  - act: click
    target: {role: button, name: Submit}
