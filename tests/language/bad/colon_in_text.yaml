version: 1
steps:
  - fail: Error: no total  # ← not valid YAML ‖ quote the text
