"""JUnit XML: one test case for each run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

from runner.base.errors import Status
from runner.base.files import write_atomically
from runner.base.project import shown
from runner.base.text import shorten
from runner.evidence.result import Result

# XML 1.0 has no way to write these, even as references.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Parsers refuse very long nodes, and the report has the rest.
_LONGEST = 20_000


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    group: str
    # None for a run that was never started.
    result: Result | None
    seconds: float
    # It passed, because all of its work had been done before.
    skipped: bool = False


class _Suite:
    def __init__(self) -> None:
        self.cases: list[str] = []
        self.counts: Counter[str] = Counter()
        self.seconds = 0.0


def write_junit(path: Path, cases: Iterable[Case]) -> None:
    """Goes through `cases` once, and holds on to none of them. Raises OSError."""
    suites: dict[str, _Suite] = defaultdict(_Suite)
    for case in cases:
        suite = suites[case.group]
        kind, verdict = _verdict(case)
        names = _attributes(name=case.name, classname=case.group, time=f"{case.seconds:.3f}")
        suite.cases.append(f"    <testcase {names}>{verdict}{_output(case.result)}</testcase>")
        suite.counts[kind] += 1
        suite.seconds += case.seconds
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines.append(f'<testsuites name="recipes" {_totals(list(suites.values()))}>')
    for group, suite in suites.items():
        own = _attributes(name=group, skipped=str(suite.counts["skipped"]))
        lines += [f"  <testsuite {own} {_totals([suite])}>", *suite.cases, "  </testsuite>"]
    lines.append("</testsuites>\n")
    write_atomically(path, "\n".join(lines).encode())


def _verdict(case: Case) -> tuple[str, str]:
    """A `failure` is the application's doing. An `error` means that the run could not tell."""
    result = case.result
    if result is None:
        return "skipped", '<skipped message="not run"/>'
    if result.status is Status.PASSED:
        return ("skipped", '<skipped message="done before"/>') if case.skipped else ("passed", "")
    kind = "failure" if result.status is Status.FAILED else "error"
    message = result.error.message if result.error else result.status.value
    # Some systems show only this text, and not the case's output.
    text = "\n".join([str(result.error or message), *(f"  report: {p}" for p in _report(result))])
    head = _attributes(type=result.status.value, message=message)
    return kind, f"<{kind} {head}>{_text(text)}</{kind}>"


def _output(result: Result | None) -> str:
    if result is None:
        return ""
    lines = [f"skipped, as done before: {', '.join(result.skipped)}"] if result.skipped else []
    lines += [f"[[ATTACHMENT|{path}]]" for path in _report(result)]
    return "<system-out>{}</system-out>".format("\n".join(map(_text, lines))) if lines else ""


def _report(result: Result) -> list[str]:
    return [shown(result.run_dir / "report.html")] if result.run_dir else []


def _totals(suites: list[_Suite]) -> str:
    return _attributes(
        tests=str(sum(len(suite.cases) for suite in suites)),
        failures=str(sum(suite.counts["failure"] for suite in suites)),
        errors=str(sum(suite.counts["error"] for suite in suites)),
        time=f"{sum(suite.seconds for suite in suites):.3f}",
    )


def _attributes(**values: str) -> str:
    pairs = " ".join(f'{name}="{_text(value)}"' for name, value in values.items())
    return pairs.replace("\n", "&#10;")


def _text(text: str) -> str:
    text = shorten(text, _LONGEST)
    return escape(_UNWRITABLE.sub(lambda match: ascii(match[0])[1:-1], text))
