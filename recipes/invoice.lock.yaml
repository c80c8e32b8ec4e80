# What a model decided for this recipe's marked steps. Review a change here as you would one in
# the recipe. An entry lapses when its step is edited; delete one to have it decided again.
version: 1
entries:
  - step: "the link that opens invoice {{ invoice.Number }}"
    digest: "2a0f3c0c7a2a7174"
    target: {role: link, name: Show details, within: {role: row, has: "{{ invoice.Number }}"}}
    reason: "The View column is gone; each row now opens by its Show details link."
    model: scripted
