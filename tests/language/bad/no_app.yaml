version: 1
steps:
  - act: run
    value: [date]
  - expect: Saved  # ← needs an app, and the recipe has none ‖ apps:
  - expect: Reported once
