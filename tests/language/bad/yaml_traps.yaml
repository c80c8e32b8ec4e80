version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - act: fill
    fields: {Amount: 1,234.50}  # ← read as a key with no value ‖ a comma ends a value
  - act: click
    target: {name: Save, then close}  # ← unknown key "then close" ‖ a comma ends a value
  - act: fill
    target: Colour
    value: #ff0000  # ← this key has no value ‖ starts with # needs quotes
  - fail: !important text  # ← leading ! as a tag ‖ quotes
  - fail: *nowhere  # ← no anchor "&nowhere"
  - fail: [Draft]  # ← fail must be text, not a list ‖ in quotes
  - steps:
      fail: Stop  # ← steps must be a list of steps ‖ put a dash
  - steps: []  # ← steps is empty
