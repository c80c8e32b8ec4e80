version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - expect: {name: INV-{{ number }}}  # ← a template needs quotes
