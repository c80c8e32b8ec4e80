version: 1
steps:
  - {act: click, target: Pay, commit: true, expect: Paid}
