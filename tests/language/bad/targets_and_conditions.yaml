version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - expect: {name: {matches: "(a"}}  # ← no regular expression ‖ use contains
  - expect: {name: {contains: a, equals: b}}  # ← one of equals, contains and matches
  - expect: {role: row, nth: 0}  # ← 1 is the first
  - expect: {nth: 2}  # ← nth needs something to count
  - expect: {}  # ← the target is empty
  - expect: ""  # ← the target is empty
  - expect: {name: Saved, changed: true}  # ← only in an action's expect
  - expect: {name: Saved, exists: false, enabled: true}  # ← does not exist
  - expect: {role: checkbox, count: 2, checked: true}  # ← exactly one match
  - expect: {name: Saved, mask: [Clock]}  # ← "mask" needs golden
  - expect: {golden: ../home}  # ← a name, not a path
  - expect: {golden: home, tolerance: 5}  # ← a share from 0 to 1
  - expect: {url: /home, role: heading}  # ← unknown key "role" ‖ under all:
  - act: click
    target: {at: [120, 0.5]}  # ← a number from 0 to 1
    timeout: 10 minutes  # ← timeout must be a duration
  - wait_for: Saved
    timeout: 0  # ← must be above 0
