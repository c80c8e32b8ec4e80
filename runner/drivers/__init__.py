"""The drivers for browsers and desktop apps, and the interfaces that they share."""
