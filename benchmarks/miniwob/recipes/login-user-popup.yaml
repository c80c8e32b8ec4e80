version: 1
inputs: {url: {}}
apps:
  page: {url: "{{ url }}", dismiss: [{role: button, name: Cancel}]}
steps:
  - use: ../start.yaml
    as: task
  - set:
      login: >-
        {{ task.query | extract('"(.*)" and the password "(.*)"') }}
  # The pop-up comes as a field gets the focus, and takes it away again.
  - retry: 2
    steps:
      - act: fill
        fields: {Username: "{{ login[0] }}", Password: "{{ login[1] }}"}
  - act: click
    target: {role: button, name: OK}
