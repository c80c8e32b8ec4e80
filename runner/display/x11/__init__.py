"""Windows, pointer, keyboard and pixels of an X display."""
