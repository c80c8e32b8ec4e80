version: 1
name: Start the books, if there are none yet

steps:
  - if: {file: ../output/books.xhb, exists: false}
    steps:
      - observe: {file: ../data/empty-books.xhb}
        as: empty
      - act: write
        file: ../output/books.xhb
        value: "{{ empty }}"
