version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
inputs:
  total: {type: nuber}  # ← type cannot be "nuber" ‖ did you mean "number"?
steps:
  - act: click
    taget: Save  # ← unknown key "taget" ‖ did you mean "target"?
  - act: clik  # ← there is no verb "clik" ‖ did you mean "click"?
    target: {role: buton}  # ← there is no role "buton" ‖ did you mean "button"?
  - act: fill
    target: Total
    value: "{{ totl }}"  # ← there is no variable "totl" ‖ did you mean "total"?
    value: again  # ← "value" is given twice, first on line 13
  - obsrve: {nme: Total}  # ← there is no step "obsrve" ‖ "observe" ← unknown key "nme" ‖ "name"
    as: seen
  - fail: "{{ seen | uper }}"  # ← there is no filter "uper" ‖ did you mean "upper"?
    app: sit  # ← there is no app "sit" ‖ did you mean "site"?
  - act: press
    value: [Ctrl+S, Entr]  # ← there is no key named "Entr" ‖ did you mean "Enter"?
