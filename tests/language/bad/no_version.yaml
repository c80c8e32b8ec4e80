steps:  # ← needs "version" ‖ version: 1
  - fail: Stop
