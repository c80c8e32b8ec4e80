version: 1
name: Add VAT with GNOME Calculator
description: Works a sum on the keys of GNOME Calculator, a GTK 4 app, and keeps the answer.

inputs:
  net: {type: number, default: 1250}

apps:
  calculator: {launch: org.gnome.Calculator}

steps:
  - act: type
    value: "{{ net }}"
  - for_each: [×, 1, ., 1, 9]
    as: key
    steps:
      - act: click
        target: {role: button, name: "{{ key }}"}
  - act: click
    target: "="
    expect: {role: textbox, text: {matches: '^[\d.]+$'}}
  - observe: {role: textbox, text: {matches: '^[\d.]+$'}}
    as: gross
  - act: write
    file: output/gross.csv
    value: {net: "{{ net }}", gross: "{{ gross }}"}

outputs:
  gross: "{{ gross }}"
