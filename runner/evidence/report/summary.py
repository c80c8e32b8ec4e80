"""One page for several runs, which links to the report of each."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from runner.base.errors import Status
from runner.evidence.report.rendering import counted, duration, write_page
from runner.evidence.report.statuses import status_style

_NEEDS_A_LOOK = [status.value for status in Status if status is not Status.PASSED]


@dataclass(frozen=True, slots=True, kw_only=True)
class SummaryRow:
    label: str
    # A run's status, or `skipped` or `not_run`.
    status: str
    seconds: float = 0
    error: str = ""
    run_dir: Path | None = None


def write_summary(
    path: Path, title: str, rows: Iterable[SummaryRow], notes: Iterable[str] = ()
) -> Path:
    """Goes through `rows` once. Raises OSError."""
    runs = [
        _ListedRun(
            number, row, _link(row.run_dir / "report.html", path.parent) if row.run_dir else ""
        )
        for number, row in enumerate(rows, 1)
    ]
    counts = Counter(run.row.status for run in runs)
    seconds = sum(run.row.seconds for run in runs)
    worst_first = [run for status in _NEEDS_A_LOOK for run in runs if run.row.status == status]
    write_page(
        path,
        "summary.html",
        status=_overall_status(counts),
        title=title,
        byline=f"{counted(len(runs), 'run')}, {duration(seconds)} added together",
        totals={status_style(each).label: f"{count:,}" for each, count in counts.most_common()},
        counts=counts.most_common(),
        to_look_at=worst_first,
        runs=runs,
        notes=notes,
    )
    return path


@dataclass(frozen=True, slots=True)
class _ListedRun:
    number: int
    row: SummaryRow
    link: str


def _overall_status(counts: Counter[str]) -> str:
    for status in _NEEDS_A_LOOK:
        if counts[status]:
            return status
    return "unfinished" if counts["not_run"] else "passed"


def _link(report: Path, folder: Path) -> str:
    """Relative, so that it still works in a CI artifact that was unpacked elsewhere."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(report, folder)).as_posix()))
    except ValueError:
        return report.absolute().as_uri()
