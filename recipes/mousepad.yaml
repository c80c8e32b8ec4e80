version: 1
name: Save a note with Mousepad
description: Writes a note in Mousepad, a GTK 3 editor, and saves it through the file chooser.

inputs:
  note: {default: "Café Marigold delivers on Friday.\nAsk for invoice 007."}
  file: {type: path, default: output/note.txt}

apps:
  mousepad: {launch: [mousepad, --disable-server]}

steps:
  # Create the file first, so that every run gets the same dialog about replacing it.
  - {act: write, file: "{{ file }}", value: An older note}
  - act: fill
    target: {role: textbox}
    value: "{{ note }}"
  - act: menu
    value: [File, Save As...]
    expect: {role: dialog, name: Save As}
  - act: fill
    fields: {Name: "{{ file }}"}
  - act: click
    target: Save
    expect: {text: {contains: already exists}}
  - act: click
    target: Replace
    expect: {file: "{{ file }}", text: "{{ note }}"}
