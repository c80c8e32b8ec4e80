version: 1
name: Export the invoice list
description: Reads every page of the portal's table into output/invoices.csv.

apps:
  portal:
    serve: [python3, portal/server.py, --port, "{{ port }}"]
    url: http://127.0.0.1:{{ port }}/

steps:
  - use: parts/sign-in.yaml
  - act: write
    file: output/invoices.csv
    value: ""
  - repeat: 100
    until: not more
    steps:
      - observe: {role: table}
        read: table
        as: page
      - for_each: page
        as: row
        steps:
          - act: write
            file: output/invoices.csv
            append: true
            value:
              Number: "{{ row.Number }}"
              Supplier: "{{ row.Supplier }}"
              Issued: "{{ row.Issued | date }}"
              Status: "{{ row.Status }}"
              Total: "{{ row.Total | number }}"
      - observe: {role: link, name: Next}
        read: count
        as: next_links
      - set: {more: "{{ next_links > 0 }}"}
      - act: click
        if: more
        target: Next
        expect: {id: page, changed: true}
