version: 1
name: Correct a letter with FeatherPad
description: Replaces a supplier's name all through a letter in FeatherPad, a Qt editor.

inputs:
  old: {default: Kestrel Freight}
  new: {default: Kestrel Logistics}

apps:
  featherpad: {launch: [featherpad, --standalone, output/letter.txt]}

steps:
  - act: write
    file: output/letter.txt
    value: |
      To Kestrel Freight

      From today, Kestrel Freight may deliver at the north gate.
  - act: menu
    value: [Search, Replace]
  - act: fill
    fields: {Find: "{{ old }}", Replace with: "{{ new }}"}
  - act: click
    target: {role: button, name: {contains: Replace all}}
  - act: press
    value: Ctrl+S
    expect: {file: output/letter.txt, text: {contains: "{{ new }}"}}
