version: 1
apps:
  site: {url: "http://127.0.0.1:8000/"}
steps:
  - {act: click, fuzzy: the banner, optional: true}  # ← "optional" cannot go with fuzzy
  - {ask_human: Which, choices: [a, b]}  # ← "choices" needs "as"
  - {ask_human: Sign in, expect: Welcome}  # ← "expect" needs takeover
  - {ask_human: Sign in, takeover: true, as: code}  # ← "as" cannot go with takeover
  - llm_step: Do it  # ← must be a goal or a reading
  - {llm_step: Do it, expect: Done, as: result}  # ← "as" is for a reading
  - {llm_step: Read, as: a, schema: {type: text}}  # ← no JSON Schema
  - {llm_step: Read, as: b, schema: {$ref: other.json}}  # ← cannot reach outside
  - {llm_step: Read, as: c, returns: {total: number}, from: x, vision: true}  # ← go with from
  - fail: "{{ c.totl }}"  # ← c has no "totl" ‖ "total"
