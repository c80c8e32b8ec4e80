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
    fields: {Genre: "{{ movie[0] }}", Director: "{{ movie[1] }}", Year: "{{ movie[2] }}"}
  - act: click
    target: Submit
