version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      options: >-
        {{ task.query | extract('Select (.*) from the scroll') }}
  - act: select
    target: {role: listbox}
    value: "{{ options.split(', ') }}"
  - act: click
    target: {role: button, name: Submit}
