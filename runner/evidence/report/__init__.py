"""`report.html`, made from a run's folder."""

from html import escape
from pathlib import Path

from runner.evidence.events import StepStarted
from runner.evidence.report.summary import SummaryRow, write_summary
from runner.evidence.trace import read_trace

__all__ = ["SummaryRow", "write_report", "write_summary"]


def write_report(run_dir: Path) -> Path:
    steps = [event.title for event in read_trace(run_dir) if isinstance(event, StepStarted)]
    path = run_dir / "report.html"
    path.write_text("".join(f"<p>{escape(title)}</p>" for title in steps), encoding="utf-8")
    return path
