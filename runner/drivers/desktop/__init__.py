"""Linux applications, through AT-SPI and X11."""
