version: 1
name: Book the open invoices
description: Reads each open invoice in the supplier portal and books it in HomeBank, once.

inputs:
  password: {secret: true, env: PORTAL_PASSWORD, default: Vq7x-2mKd-9tRz}
  approve_above: {type: number, default: 5000, description: Larger invoices need a yes}
  look: {default: classic, description: "The portal's look: classic or redesigned"}

apps:
  portal:
    serve: [python3, portal/server.py, --port, "{{ port }}", --look, "{{ look }}"]
    url: http://127.0.0.1:{{ port }}/
  homebank:
    launch: [homebank, output/books.xhb]

steps:
  - use: parts/start-books.yaml
  - act: fill
    fields: {Email: accounts@fernhill.example, Password: "{{ password }}"}
  - act: click
    target: Sign in
    expect: {role: heading, name: Invoices}
    fails_if: {role: alert}
  - act: click
    target: {role: link, name: Open}
    expect: {role: heading, name: Open invoices}
  - observe: {role: table}
    read: table
    as: invoices

  - for_each: invoices
    as: invoice
    steps:
      - act: click
        target: {role: link, name: View, within: {role: row, has: "{{ invoice.Number }}"}}
        # With -i look=redesigned this link is missing, so the target in invoice.lock.yaml is used.
        fuzzy: the link that opens invoice {{ invoice.Number }}
        expect: {role: heading, name: "Invoice {{ invoice.Number }}"}
      - observe: {id: total}
        as: total
      - act: click
        target: Back to the list
        expect: {role: heading, name: Open invoices}

      # This key stops an invoice from being booked twice, even if the run is killed and restarted.
      - once: book-{{ invoice.Number }}
        app: homebank
        steps:
          - ask_human: Book {{ total }} for {{ invoice.Supplier }}?
            id: approve
            if: total | number > approve_above
          - act: click
            target: {role: button, name: Add}
            expect: {role: dialog, name: Add transaction}
          - act: fill
            fields:
              Amount: "-{{ total | number }}"
              Payee: "{{ invoice.Supplier }}"
              Memo: "{{ invoice.Number }}"
          - act: click
            target: {role: button, name: Add}
            expect: {label: Memo, value: ""}
          - act: click
            target: {role: button, name: Close}
            expect: {role: dialog, exists: false}
          - act: press
            value: Ctrl+S
            commit: true
            expect: {file: output/books.xhb, text: {contains: "{{ invoice.Number }}"}}

      - use: parts/check-books.yaml
        with: {memo: "{{ invoice.Number }}", expense: "{{ total | number }}"}

outputs:
  in_the_books: "{{ invoices | map(attribute='Number') }}"
