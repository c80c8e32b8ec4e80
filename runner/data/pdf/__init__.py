"""Reading PDFs.

`document` turns a file into the `Page`s of `page`, with the help of `glyphs` and `forms`. `text`,
`labels` and `tables` then read those pages, and know nothing of how the file stores them.
"""
