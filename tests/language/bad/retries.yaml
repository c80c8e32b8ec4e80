version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - retry: 3
    steps:
      - {act: fill, target: Name, value: x}
      - {act: click, target: Search, repeatable: true}
      - {act: click, target: Pay}  # ← retry could send this click twice ‖ repeatable: true
      - {act: click, fuzzy: the pay button}  # ← retry could send this click twice
      - {act: check, fuzzy: the terms box}
      - {act: check, target: Paid, repeatable: false}  # ← retry could send this check twice
      - {act: check, target: Paid, once: paid, expect: Done}  # ← could send a commit twice
      - {llm_step: Pay it, expect: Paid}  # ← the actions of a goal twice
      - use: used/pay.yaml  # ← could send a commit twice ‖ pay.yaml:3:5
      - steps: [{expect: Paid}]
        catch: [{act: press, value: Enter}]  # ← could send this press twice
    catch: [{act: click, target: Cancel}]
