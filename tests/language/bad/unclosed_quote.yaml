version: 1
steps:
  - fail: "Stop  # ← not valid YAML ‖ close the quote
  - fail: Again
