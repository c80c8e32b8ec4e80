"""A plain pyatspi search for the button NAME, TIMES times. Prints the median seconds."""

import statistics
import sys
import time

import pyatspi

name, times = sys.argv[1:]
[app] = [each for each in pyatspi.Registry.getDesktop(0) if each and "widgets" in each.name]
seconds = []
for _ in range(int(times)):
    began = time.perf_counter()
    assert pyatspi.findDescendant(
        app, lambda node: node.getRole() == pyatspi.ROLE_PUSH_BUTTON and node.name == name
    )
    seconds.append(time.perf_counter() - began)
print(statistics.median(seconds))
