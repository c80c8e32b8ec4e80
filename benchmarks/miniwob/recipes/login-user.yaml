version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}"}
steps:
  - use: ../start.yaml
    as: task
  - set:
      login: >-
        {{ task.query | extract('"(.*)" and the password "(.*)"') }}
  - act: fill
    fields: {Username: "{{ login[0] }}", Password: "{{ login[1] }}"}
  - act: click
    target: {role: button, name: Login}
