"""Waking, compiling, and how the runner scales."""

import json
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from benchmarks.speed import form
from benchmarks.speed.desktop import launch, time_to_find
from benchmarks.speed.measuring import RECIPE, Bench, at_most, shown, tell
from runner.base.clock import Deadline
from runner.engine.options import Options
from runner.evidence.events import Event, Observed, StepStarted
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file
from runner.ui.app_configs import BrowserConfig
from tests.support.site import Site

_CLOCK = """<button>Start</button><p></p><script>
  const show = text => document.querySelector("p").textContent = text;
  document.querySelector("button").onclick = () => {
    show("Waiting");
    setTimeout(() => show("At " + Date.now() / 1000), 150 + Math.random() * 150);
  };
</script>"""
_WAITS = """version: 1
apps: {clock: APP}
steps:
  - repeat: 30
    steps:
      - {act: click, target: Start, expect: Waiting}
      - wait_for: {text: {matches: ^At}}
      - {observe: {text: {matches: ^At}}, as: changed}
"""
_LOOP = """version: 1
apps: {form: {url: "URL"}}
steps:
  - repeat: ROUNDS
    steps:
      - {act: fill, target: Field 1, value: "v{{ loop.index }}"}
      - expect: {label: Field 1, value: "v{{ loop.index }}"}
"""


def waking(bench: Bench) -> None:
    with closing(Site()) as site:
        site.pages["/"] = _CLOCK
        for name, app in (
            ("page", {"url": site.url}),
            ("GTK app", {"launch": launch("gtk", "clock")}),
        ):
            delay = _median_delay(bench.write("waits.yaml", _WAITS.replace("APP", json.dumps(app))))
            work = f"From a change in a {name} to `wait_for` returning"
            tell(work, shown(delay), "", "", "< 30 ms", delay < 0.03)


def checking(bench: Bench) -> None:
    path = bench.write("hundred.yaml", form.recipe({"url": "http://127.0.0.1/"}, 102))
    imports = [sys.executable, "-c", "import ruamel.yaml, jsonschema, jinja2"]
    ours, floor = bench.medians(
        [lambda: bench.process(*RECIPE, "check", path)[0], lambda: bench.process(*imports)[0]]
    )
    at_most("`recipe check`, 102 steps", ours, "importing its three libraries", floor, 2)


def scaling(bench: Bench) -> None:
    with closing(Site()) as site, DriverHosts() as hosts:
        seconds = []
        for rows in (500, 5000):
            cells = (f"<tr><td>Item {n}<td><button>Open {n}</button>" for n in range(rows))
            site.pages["/"] = f"<table>{''.join(cells)}</table>"
            with closing(
                hosts.open(BrowserConfig(name="rows", url=site.url), Deadline.after(60))
            ) as driver:
                seconds.append(time_to_find(driver, f"Open {rows // 2}"))
        at_most("Find in a page of 5,000 rows", seconds[1], "500 rows", seconds[0], 11)
        site.pages["/"] = form.PAGE
        short, long = (_peak_memory(bench, site.url, steps) for steps in (1000, 10_000))
    work, ratio = "Peak memory over 10,000 steps of a loop", long / short
    tell(
        work, f"{long:.0f} MB", f"1,000 steps: {short:.0f} MB", f"{ratio:.2f}×", "flat", ratio < 1.1
    )


def _median_delay(recipe: Path) -> float:
    """The app shows the time of its change; the step after `wait_for` notes when it began."""
    began, delays = [0.0], []

    def note(event: Event) -> None:
        if isinstance(event, StepStarted):
            began[0] = time.time()
        elif isinstance(event, Observed):
            delays.append(began[0] - float(event.value.removeprefix("At ")))

    with DriverHosts() as hosts:
        if error := run_file(recipe, {}, Options(), hosts, [note]).error:
            raise SystemExit(str(error))
    return statistics.median(delays)


def _peak_memory(bench: Bench, url: str, steps: int) -> float:
    """Of the runner's own process, in MB."""
    path = bench.write("loop.yaml", _LOOP.replace("URL", url).replace("ROUNDS", str(steps // 2)))
    process = subprocess.Popen([*RECIPE, "run", path], stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peak = int(line.split()[1])
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"the loop of {steps} steps ended with code {process.returncode}")
    return peak / 1024
