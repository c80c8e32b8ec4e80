# What a model decided for this recipe's marked steps. Review a change here as you would one in
# the recipe. An entry lapses when its step is edited; delete one to have it decided again.
version: 1
entries:
  - step: the button that opens the form
    digest: "62d3fb350323220b"
    target: {role: button, name: New payment}
    reason: Open is now called New payment.
    model: scripted
