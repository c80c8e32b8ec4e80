version: 1
steps:
  - break: true  # ← outside any loop
  - retry: 2
    steps:
      - break: true  # ← outside any loop
  - steps: [{fail: One, id: stop}]
    else: [{fail: Two}]  # ← "else" needs "if"
  - fail: Three
    id: stop  # ← the id "stop" is taken by the step on line 7
  - for_each: [a]  # ← needs "as" ‖ as: row
    steps: [{break: false}]  # ← break must be true
  - repeat: 0  # ← a whole number from 1
    steps: [{fail: Stop}]
