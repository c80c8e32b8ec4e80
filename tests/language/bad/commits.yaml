version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - act: click
    target: Pay
    commit: true  # ← a commit needs "expect"
    optional: true  # ← "optional" cannot be true of a commit
    repeatable: true  # ← "repeatable" cannot be true of a commit
  - act: click
    target: Pay
    once: pay  # ← a commit needs "expect"
  - repeat: 3
    steps:
      - {act: click, target: Pay, commit: true, expect: Paid}  # ← within repeat needs "once"
      - use: used/pay.yaml  # ← within repeat needs "once" ‖ pay.yaml:3:5
  - once: nothing  # ← once has no commit to guard ‖ commit: true
    steps: [{act: click, target: Pay}]
  - once: two
    steps:
      - {act: click, target: Pay, commit: true, expect: Paid}
      - {act: click, target: Send, commit: true, expect: Sent}  # ← a second commit under one
  - {act: click, target: Pay, once: "", expect: Paid}  # ← once is empty
