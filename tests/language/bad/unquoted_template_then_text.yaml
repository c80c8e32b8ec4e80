version: 1
steps:
  - fail: {{ total }} is too much  # ← a template needs quotes
