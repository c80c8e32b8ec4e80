version: 1
name: Start an episode and read what it asks for
steps:
  - act: click
    target: START
  - observe: {id: query}
    as: query
outputs:
  query: "{{ query }}"
