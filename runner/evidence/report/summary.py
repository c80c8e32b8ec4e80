"""One page for several runs, which links to the report of each."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from runner.base.errors import Status
from runner.evidence.report.markup import (
    Html,
    banner,
    counted,
    duration,
    sign,
    tag,
    tone,
    word,
    write_page,
)

_FINE = ("passed", "skipped")
_ROWS_IN_A_FOLD = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class SummaryRow:
    label: str
    # A run's status, or `skipped` or `not_run`.
    status: str
    seconds: float = 0
    error: str = ""
    run_dir: Path | None = None


def write_summary(path: Path, title: str, rows: Iterable[SummaryRow]) -> Path:
    """Goes through `rows` once. Raises OSError."""
    counts: Counter[str] = Counter()
    seconds = 0.0
    everything: list[Html] = []
    troubled: dict[str, list[Html]] = {status: [] for status in Status}
    for number, row in enumerate(rows, 1):
        counts[row.status] += 1
        seconds += row.seconds
        everything.append(_row(number, row, path.parent))
        if row.status in troubled and row.status not in _FINE:
            troubled[row.status].append(everything[-1])
    worst = next((status for status, found in troubled.items() if found), None)
    status = worst or ("unfinished" if counts["not_run"] else "passed")
    figures = {word(each): f"{count:,}" for each, count in counts.most_common()}
    byline = f"{counted(len(everything), 'run')}, {duration(seconds)} added together"
    shares = (tag(f"i.{tone(each)}", style=f"flex:{count}") for each, count in counts.most_common())
    write_page(
        path,
        status,
        title,
        banner(status, title, byline, figures),
        tag("div.shares", shares),
        _section("To look at", [row for found in troubled.values() for row in found]),
        _section("All runs", everything),
    )
    return path


def _section(heading: str, rows: list[Html]) -> Html | None:
    """A browser lays out only the folds that are open, so thousands of rows open at once."""
    if not rows:
        return None
    folds = []
    for start in range(_ROWS_IN_A_FOLD, len(rows), _ROWS_IN_A_FOLD):
        part = rows[start : start + _ROWS_IN_A_FOLD]
        label = tag("summary", f"{start + 1:,} to {start + len(part):,}")
        folds.append(tag("details.more", label, part))
    return tag("section", tag("h2", heading), tag("div.card", rows[:_ROWS_IN_A_FOLD], folds))


def _row(number: int, row: SummaryRow, folder: Path) -> Html:
    link = _link(row.run_dir / "report.html", folder) if row.run_dir else None
    return tag(
        "a.run" if link else "div.run",
        tag("span.number", str(number)),
        sign(row.status),
        tag("span.title", row.label, row.error and tag("small", row.error)),
        tag(f"span.chip.{tone(row.status)}", word(row.status).lower()),
        tag("span.took", duration(row.seconds) if row.seconds else ""),
        href=link,
    )


def _link(report: Path, folder: Path) -> str:
    """Relative, so that it still works in a CI artifact that was unpacked elsewhere."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(report, folder)).as_posix()))
    except ValueError:
        return report.absolute().as_uri()
