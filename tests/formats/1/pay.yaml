version: 1
name: Pay the listed invoices
inputs:
  pin: {secret: true, env: SHOP_PIN}
  rate: {type: number, default: 1.10}
apps:
  shop: {url: "http://fake.test/"}
steps:
  - {act: fill, target: PIN, value: "{{ pin }}"}
  - {observe: {file: invoices.csv}, read: table, as: rows}
  - for_each: rows
    as: row
    steps:
      - act: click
        target: Open
        fuzzy: the button that opens the form
        expect: Form
      - {ask_human: "Pay {{ row.Number }}?", id: approve}
      - once: pay-{{ row.Number }}
        act: click
        target: Pay
        expect: Paid
