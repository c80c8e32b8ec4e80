"""The form's steps in dogtail: `default` or `zero` delays, then the values. Prints the seconds."""

import subprocess
import sys
import time
from pathlib import Path

from dogtail.config import config

config.checkForA11y = config.logDebugToFile = config.logDebugToStdOut = False
from dogtail.tree import root  # noqa: E402

delays, *values = sys.argv[1:]
widgets = Path(__file__).with_name("gtk_widgets.py")
with subprocess.Popen([sys.executable, widgets, "form"], stdout=subprocess.PIPE) as form:
    try:
        form.stdout.readline()
        app = root.application("gtk_widgets.py")
        if delays == "zero":
            config.actionDelay = config.typingDelay = config.defaultDelay = 0
            config.searchBackoffDuration, config.searchCutoffCount = 0, 10_000
        began = time.perf_counter()
        for number, value in enumerate(values):
            app.child(label=f"Field {number % 10}").text = value
            app.button(f"Add {number % 10}").click()
            app.child(name=f"Added {value}", roleName="label")
        print(time.perf_counter() - began)
    finally:
        form.kill()
