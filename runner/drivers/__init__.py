"""One interface to browsers and desktop apps."""
