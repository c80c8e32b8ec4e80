version: 1
inputs: {total: {}}
steps:
  - fail: "ab{{c"  # ← the template cannot be read ‖ for the braces themselves
  - fail: "{{ total | extract('(') }}"  # ← no regular expression
  - fail: "{{ len(total) }}"  # ← there is no function "len" ‖ value | length
  - fail: "{% include 'other' %}"  # ← only if, for and set
  - fail: "{{ total is odds }}"  # ← there is no test "odds" ‖ "odd"
  - fail: Stop
    if: total = '5'  # ← the template cannot be read ‖ compare with ==
  - fail: Stop
    if: total == 'a' && total == 'b'  # ← cannot be read ‖ and, or, not
  - fail: Stop
    if: "{{ total }} > 5"  # ← part of it is outside the braces
  - fail: Stop
    if: total == paid  # ← there is no variable "paid" ‖ write 'paid'
  - expect: "{{ total == '5' }}"  # ← would look for the word ‖ that: ← needs an app
  - {act: write, file: a.csv, value: {"{{ total }}": 1}}  # ← a key here cannot be a template
