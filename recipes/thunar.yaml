version: 1
name: Rename a scan with Thunar
description: Gives a scanned invoice its number as a name, in the Thunar file manager.

inputs:
  number: {default: INV-1042}

apps:
  thunar: {launch: [thunar, output/scans]}

steps:
  - {act: write, file: output/scans/scan-0001.txt, value: "Invoice {{ number }}"}
  - {act: run, value: [rm, -f, "output/scans/{{ number }}.txt"]}
  - act: menu
    value: [View, List View]
  - act: click
    target: {role: cell, name: scan-0001.txt}
    button: right
  - act: menu
    value: [Rename...]
    expect: {role: dialog}
  - act: fill
    target: {role: textbox}
    value: "{{ number }}.txt"
  - act: click
    target: Rename
    expect: {file: "output/scans/{{ number }}.txt"}
