version: 1
inputs:
  count: {type: integer, default: many}  # ← many
  first-name: {}  # ← cannot be the name of a variable ‖ "first_name"
  number: INV-1  # ← number must be a mapping, such as {default:
  day: {format: "%d"}  # ← "format" is for type: date
  names: {default: [a, b]}  # ← takes a single value ‖ type: list
apps:
  nothing: {startup: 5s}  # ← does not say what it is
  both: {url: "http://127.0.0.1/", launch: [editor]}  # ← "launch" is for a desktop app
  joined: {attach: editor, home: user}  # ← "home" cannot go with attach
  unserved: {url: "http://127.0.0.1:{{ port }}/"}  # ← no variable "port" ‖ that has serve
  shell: {url: "http://127.0.0.1/", serve: python3 server.py}  # ← serve must be a list
steps: [{fail: Stop}]
