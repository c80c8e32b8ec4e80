version: 1
name: Pick a day of 2016 in an open calendar that shows December
inputs:
  day: {type: date}
steps:
  - for_each: range(12 - day.month) | list
    as: month
    steps:
      - act: click
        target: Prev
  - act: click
    target: {role: link, name: "{{ day.day }}"}
