"""Whole processes on the web form. The server checks that each entered every value."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from benchmarks.speed import form
from benchmarks.speed.measuring import PEERS, RECIPE, Bench, at_most, faster, tell
from tests.support.site import Site

_ROW_STEPS = 9


class Web:
    def __init__(self, bench: Bench, site: Site) -> None:
        self._bench, self._site = bench, site

    def ours(self, steps: int, rows: int = 1) -> Callable[[], float]:
        path = self._bench.write(f"web{steps}.yaml", form.recipe({"url": self._site.url}, steps))
        table = self._bench.write(f"{rows}.csv", "\n".join(["row", *map(str, range(rows))]))
        each = ["--each", table, "--jobs", 2] if rows > 1 else []
        return self._checked([*RECIPE, "run", path, *each], steps, rows)

    def script(self, steps: int, rows: int = 1) -> Callable[[], float]:
        script = PEERS / "playwright_script.py"
        command = [sys.executable, script, self._site.url, rows, *form.values(steps)]
        return self._checked(command, steps, rows)

    def robot(self, program: str, steps: int) -> Callable[[], float]:
        lines = [
            f"New Browser    chromium    executablePath={shutil.which('chromium')}",
            f"New Page    {self._site.url}",
        ]
        for number, value in enumerate(form.values(steps)):
            lines += [
                f'Fill Text    role=textbox[name="Field {number % form.FIELDS}"]    {value}',
                f'Click    role=button[name="Add {number % form.FIELDS}"]',
                f'Wait For Elements State    text="Added {value}"',
            ]
        head = "*** Settings ***\nLibrary    Browser\n*** Test Cases ***\nForm\n"
        suite = self._bench.write("form.robot", head + "".join(f"    {line}\n" for line in lines))
        return self._checked([program, suite], steps, 1)

    def _checked(self, command: list[object], steps: int, rows: int) -> Callable[[], float]:
        def measure() -> float:
            self._site.received.clear()
            seconds, _ = self._bench.process(*command)
            entered = [post.body.decode().split(",") for post in self._site.posts]
            if entered != [form.values(steps)] * rows:
                raise SystemExit(f"{command} did not enter what it should have")
            return seconds

        return measure


@contextmanager
def served(bench: Bench) -> Iterator[Web]:
    with closing(Site()) as site:
        site.pages["/"] = form.PAGE
        yield Web(bench, site)


def short_run(bench: Bench) -> None:
    work, robot = "30 web steps, whole process", os.environ.get("ROBOT") or shutil.which("robot")
    with served(bench) as web:
        peers = [web.script(30), *([web.robot(robot, 30)] if robot else [])]
        ours, script, *others = bench.medians([web.ours(30), *peers])
    at_most(work, ours, "Playwright script", script, 1.0)
    if others:
        at_most(work, ours, "Robot Framework Browser", others[0], None)
    else:
        tell(work, "", "Robot Framework Browser is not installed", "", "", None)


def long_run(bench: Bench) -> None:
    with served(bench) as web:
        ours, script, tenfold = bench.medians([web.ours(300), web.script(300), web.ours(3000)], 3)
    at_most("300 web steps, whole process", ours, "Playwright script", script, 0.8)
    at_most("3,000 web steps", tenfold, "300 steps", ours, 11)


def rows(bench: Bench) -> None:
    with served(bench) as web:
        contenders = [
            web.ours(_ROW_STEPS, 200),
            web.script(_ROW_STEPS, 200),
            web.ours(_ROW_STEPS, 20),
        ]
        ours, script, tenth = bench.medians(contenders, 1)
    work = f"200 isolated rows of {_ROW_STEPS} steps, `--jobs 2`"
    faster(work, ours, "script with a context for each row", script, 1.5)
    at_most("200 rows", ours, "20 rows", tenth, 11)
