version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
inputs: {total: {}}
steps:
  - act: fill
    target: Total
    value: {{ total }}  # ← a template needs quotes ‖ "{{ total }}"
  - act: fill
    fields: {Total: {{ total | number }}}  # ← a template needs quotes
  - fail: Stop
    if: {{ total == "0" }}  # ← a template needs quotes ‖ '{{ total == "0" }}'
