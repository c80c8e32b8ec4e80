# Compares a page with the pictures in golden/receipt-golden/. To see a mismatch, add -i boxes=2.
# They were made with Chromium and the DejaVu fonts. Use --update-golden to remake them.
version: 1
name: Check how the receipt looks
timeout: 3s
inputs:
  boxes: {default: 3}
apps:
  shop: {url: pages/receipt.html, viewport: [480, 280]}
steps:
  - expect: {golden: page, mask: [{id: printed}]}
  - act: fill
    fields: {Boxes: "{{ boxes }}"}
  - expect:
      role: region
      name: Receipt
      golden: three-boxes
      mask: [{id: printed}]
