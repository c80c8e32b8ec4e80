"""Reads and operates accessible trees, in a process of its own.

It runs under the distribution's Python, the one that has pyatspi, so it may import only that,
Gio, the standard library and those modules of `runner` that need nothing else.
"""
