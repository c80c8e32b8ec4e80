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
      have the ledger forget that it was booked: recipe resolve book-{{ memo }} --not-done
    if: books.count(memo) != 1
  # HomeBank saves 86.40 as 86.400000000000006.
  - set:
      saved: >-
        {{ books | extract('amount="([^"]+)".*wording="' ~ memo) | number(decimal='.') | round(2) }}
  - expect: {that: saved == -expense}
