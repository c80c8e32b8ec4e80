version: 1
name: Enter invoices into Django admin
description: >-
  Enters each invoice of a workbook with its line items and its attachment. It signs in once, and
  again if the session ends. To start the site that it expects, from a checkout:
  python -m benchmarks.widgets.django_site /tmp/books 8000

inputs:
  admin: {default: "http://127.0.0.1:8000/admin/"}
  user: {default: clerk}
  password: {secret: true, env: DJANGO_PASSWORD}
  invoices: {type: table, default: data/purchases.xlsx, sheet: Invoices}
  lines: {type: table, default: data/purchases.xlsx, sheet: Lines}

apps:
  books:
    url: "{{ admin }}"
    sign_in:
      when: {role: button, name: Log in}
      steps:
        - {act: fill, fields: {Username: "{{ user }}", Password: "{{ password }}"}}
        - {act: click, target: {role: button, name: Log in}}

steps:
  - for_each: invoices
    as: invoice
    once: enter-{{ invoice.Supplier }}-{{ invoice.Number }}
    steps:
      - act: open
        value: books/invoice/add/
      - act: fill
        fields:
          Number: "{{ invoice.Number }}"
          Supplier: "{{ invoice.Supplier }}"
          Due: "{{ invoice.Due | date }}"
          Currency: "{{ invoice.Currency }}"
      - act: upload
        target: Attachment
        value: data/inbox/{{ invoice.Attachment }}
      - for_each: lines | selectattr('Invoice', 'eq', invoice.Number) | list
        as: line
        steps:
          - {act: click, target: Add another Line item, if: not loop.first}
          - act: fill
            target:
              role: row
              has: {role: textbox}
              within: {role: group, name: Line items}
              nth: "{{ loop.index }}"
            fields:
              Description: "{{ line.Description }}"
              Quantity: "{{ line.Quantity }}"
              Price: "{{ line.Price | number }}"
      - act: click
        target: {role: button, name: Save}
        commit: true
        expect: {text: {contains: "“{{ invoice.Number }}” was added successfully"}}
        fails_if: {text: {contains: Please correct the error}}
