version: 1
once: "{{ first }}"  # ← no variable "first" ‖ only inputs ← once has no commit to guard
steps:
  - fail: "{{ first }}"  # ← no variable "first" ‖ the step on line 5
  - set: {first: 1}
  - for_each: [a, b]
    as: item
    steps:
      - set: {last: "{{ item }}"}
      - fail: "{{ loop.indx }}"  # ← loop has no "indx" ‖ "index"
  - fail: "{{ last }}"  # ← no variable "last" ‖ set it before the loop
  - fail: "{{ loop.index }}"  # ← no variable "loop" ‖ only inside for_each and repeat
  - steps: [{fail: Stop}]
    catch: [{fail: "{{ error.text }}"}]  # ← error has no "text" ‖ message
outputs:
  why: "{{ error.message }}"  # ← no variable "error" ‖ only inside catch
