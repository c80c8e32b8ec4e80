version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - expect: {text: {matches: "\d+"}}  # ← unknown escape ‖ use single quotes
