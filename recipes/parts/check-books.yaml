version: 1
name: Check that the saved books hold an expense exactly once

inputs:
  memo: {}
  expense: {type: number}

steps:
  - observe: {file: ../output/books.xhb}
    as: books
  - fail: >-
      output/books.xhb holds {{ memo }} {{ books.count(memo) }} times. If you deleted the books,
      the ledger still remembers the booking: start afresh in a new folder, with recipe init.
    if: books.count(memo) != 1
    description: stop unless it is there exactly once
  # HomeBank saves 86.40 as 86.400000000000006.
  - set:
      saved: >-
        {{ books | extract('amount="([^"]+)".*wording="' ~ memo) | number(decimal='.') | round(2) }}
  - expect: {that: saved == -expense}
    description: check the saved amount
