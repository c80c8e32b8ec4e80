version: 1
inputs:
  amount: {type: number}
steps:
  - set: {twice: "{{ amount * 2 }}"}
outputs:
  twice: "{{ twice }}"
