version: 1
name: Enter a spreadsheet's invoices
description: >-
  Types each row into a form whose fields move on every load. A row that the portal turns down
  is listed in output/turned-down.csv, and the others go on.

inputs:
  invoices: {type: table, default: data/invoices.xlsx}

apps:
  portal:
    serve: [python3, portal/server.py, --port, "{{ port }}"]
    url: http://127.0.0.1:{{ port }}/

steps:
  - use: parts/sign-in.yaml
  - for_each: invoices
    as: row
    once: enter-{{ row.Supplier }}-{{ row.Number }}
    steps:
      - act: open
        value: /new
      - act: fill
        fields:
          Supplier: "{{ row.Supplier }}"
          Invoice number: "{{ row.Number }}"
          Invoice date: "{{ row.Date | date }}"
          Total: "{{ row.Total | number }}"
          Description: "{{ row.Description }}"
      - act: click
        target: Submit invoice
        commit: true
        expect: Received {{ row.Number }}
        fails_if: {role: alert}
    catch:
      # If the page shows no alert, something else went wrong, so this step fails the run.
      - observe: {role: alert}
        as: reason
      - act: write
        file: output/turned-down.csv
        append: true
        value: {Supplier: "{{ row.Supplier }}", Number: "{{ row.Number }}", Reason: "{{ reason }}"}
