version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      movie: >-
        {{ task.query | extract('for (.*) movies directed by (.*) from year (.*)[.]') }}
  - act: fill
    target: {label: {contains: Genre}}
    value: "{{ movie[0] }}"
  - act: fill
    target: {label: {contains: Director}}
    value: "{{ movie[1] }}"
  - act: fill
    target: {label: {matches: Year|Date}}
    value: "{{ movie[2] }}"
  - act: click
    target: {text: {matches: ^(Submit|Search|Go!)$}}
