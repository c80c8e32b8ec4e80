"""`report.html`: one offline page for a run, or for several."""

from runner.evidence.report.page import write_report
from runner.evidence.report.summary import SummaryRow, write_summary

__all__ = ["SummaryRow", "write_report", "write_summary"]
