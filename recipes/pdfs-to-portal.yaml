version: 1
name: Enter a folder of PDF invoices
description: Reads each PDF's text, enters the invoice in the portal and attaches the file.

inputs:
  inbox: {type: path, default: data/inbox}

apps:
  portal:
    serve: [python3, portal/server.py, --port, "{{ port }}"]
    url: http://127.0.0.1:{{ port }}/

steps:
  - use: parts/sign-in.yaml
  - observe: {files: "{{ inbox }}/*.pdf"}
    as: pdfs
  - for_each: pdfs
    as: pdf
    on_error: continue
    steps:
      - observe: {file: "{{ pdf }}"}
        as: text
      - set:
          supplier: "{{ text | extract('^(.+)') }}"
          number: "{{ text | extract('Invoice (.+)') }}"
      - once: enter-{{ supplier }}-{{ number }}
        steps:
          - act: open
            value: /new
          - act: fill
            fields:
              Supplier: "{{ supplier }}"
              Invoice number: "{{ number }}"
              Invoice date: "{{ text | extract('Date: (.+)') | date }}"
              Total: "{{ text | extract('Total due (.+)') | number }}"
              Description: "{{ text | extract('For: (.+)') }}"
          - act: upload
            target: PDF
            value: "{{ pdf }}"
          - act: click
            target: Submit invoice
            commit: true
            expect: Received {{ number }}
            fails_if: {role: alert}
