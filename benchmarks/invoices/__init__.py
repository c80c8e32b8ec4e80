"""Reading generated invoices by their captions. See README.md."""
