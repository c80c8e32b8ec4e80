"""JUnit XML: one test case for each run."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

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


def write_junit(path: Path, cases: Iterable[Case]) -> None:
    """Goes through `cases` once, and holds on to none of them. Raises OSError."""
    groups: dict[str, list[Element]] = defaultdict(list)
    seconds: dict[str, float] = defaultdict(float)
    for case in cases:
        groups[case.group].append(_test_case(case))
        seconds[case.group] += case.seconds
    root = Element("testsuites", name="recipes")
    for group, elements in groups.items():
        suite = SubElement(root, "testsuite", name=_xml_text(group))
        suite.extend(elements)
        suite.set("skipped", _count(suite, "skipped"))
        _set_totals(suite, seconds[group])
    _set_totals(root, sum(seconds.values()))
    indent(root)
    write_atomically(path, tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n")


def _test_case(case: Case) -> Element:
    element = Element(
        "testcase",
        name=_xml_text(case.name),
        classname=_xml_text(case.group),
        time=f"{case.seconds:.3f}",
    )
    result = case.result
    if result is None:
        SubElement(element, "skipped", message="not run")
        return element
    if result.status is not Status.PASSED:
        element.append(_failure_or_error(result))
    elif case.skipped:
        SubElement(element, "skipped", message="done before")
    lines = [f"skipped, as done before: {', '.join(result.skipped)}"] if result.skipped else []
    lines += [f"[[ATTACHMENT|{path}]]" for path in _report_paths(result)]
    if lines:
        SubElement(element, "system-out").text = "\n".join(map(_xml_text, lines))
    return element


def _failure_or_error(result: Result) -> Element:
    """A `failure` is the application's doing. An `error` means that the run could not tell."""
    tag = "failure" if result.status is Status.FAILED else "error"
    message = result.error.message if result.error else result.status.value
    element = Element(tag, type=result.status.value, message=_xml_text(message))
    # Some systems show only this text, and not the case's output.
    lines = [str(result.error or message), *(f"  report: {p}" for p in _report_paths(result))]
    element.text = _xml_text("\n".join(lines))
    return element


def _report_paths(result: Result) -> list[str]:
    return [shown(result.run_dir / "report.html")] if result.run_dir else []


def _set_totals(element: Element, seconds: float) -> None:
    element.set("tests", _count(element, "testcase"))
    element.set("failures", _count(element, "failure"))
    element.set("errors", _count(element, "error"))
    element.set("time", f"{seconds:.3f}")


def _count(element: Element, tag: str) -> str:
    return str(len(element.findall(f".//{tag}")))


def _xml_text(text: str) -> str:
    """`xml.etree` escapes markup, but would write the characters that XML forbids."""
    return _UNWRITABLE.sub(lambda match: ascii(match[0])[1:-1], shorten(text, _LONGEST))
