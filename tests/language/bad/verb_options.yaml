version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - act: click  # ← click needs "target"
  - act: click
    target: Save
    value: x  # ← click does not take "value" ‖ click takes target, button
    as: result  # ← "as" has nothing to store
    modifiers: [Q]  # ← there is no key named "Q"
  - act: hover
    target: Save
    clicks: 2  # ← hover does not take "clicks" ‖ clicks is for click
  - act: fill  # ← fill needs "value" ‖ fields
    target: Name
  - act: fill
    fields: {Name: x}
    value: y  # ← "value" cannot go with fields
  - act: type
    value: [a, b]  # ← the value of type must be text
    optional: true  # ← "optional" needs a target
  - act: run
    value: ls -l  # ← the value of run must be a list ‖ no shell
  - act: menu
    value: File > Save  # ← must be a list ‖ [File, Save As...]
  - act: scroll
    target: Footer
    amount: 2  # ← "amount" needs a direction
  - act: drag  # ← drag needs "to"
    target: Card
  - act: write  # ← write needs "file"
    value: x
    dialog: accept  # ← write does not take "dialog"
