version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - use: used/pya.yaml  # ← cannot read used/pya.yaml: there is no such file ‖ "pay.yaml"
  - use: using.yaml  # ← use goes in a circle
  - use: "{{ name }}.yaml"  # ← use cannot be a template
  - use: used/double.yaml  # ← needs the input "amount"
  - use: used/double.yaml
    with: {amont: 5}  # ← has no input "amont" ‖ "amount"
  - use: used/double.yaml
    with: {amount: five}  # ← five
    as: result
  - fail: "{{ result.twise }}"  # ← result has no "twise" ‖ "twice"
