version: 1
name: Sign in to the portal

inputs:
  password: {secret: true, env: PORTAL_PASSWORD, default: Vq7x-2mKd-9tRz}

# A caller's app of the same name takes this one's place.
apps:
  portal:
    serve: [python3, ../portal/server.py, --port, "{{ port }}"]
    url: http://127.0.0.1:{{ port }}/

steps:
  - act: fill
    fields: {Email: accounts@fernhill.example, Password: "{{ password }}"}
  - act: click
    target: Sign in
    expect: {role: heading, name: Invoices}
    fails_if: {role: alert}
