"""Telling rows of totals from records.

Three things speak for a total: its label, figures that are the sums of the rows above, and a shape
unlike theirs. No one of them is proof. A supplier may be called Total, and 300 may follow 100 and
200 by chance.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import takewhile

from runner.base.errors import Failed
from runner.data.notes import add_note, row_numbers
from runner.data.numbers import quoted
from runner.data.source_rows import SourceRow
from runner.data.total_words import mentions_total, says_only_total

# Looser than `parse_number`, since a sum must be noticed in a currency that it does not know.
_FIGURE = re.compile(
    r"[-−+(]?\s?(?:[A-Z]{0,3}[^\w\s.,#/()+−-]\s?|[^\W\d]{1,4}\.?\s|[^\W\d]{1,3}(?=.*[.,]\d\d$))?"
    r"[-−(]?(\d+(?:[.,'’\s]\d{2,3})*?(?:[.,]\d+)?)(?:[.,]-+)?([-)]?)(?:\s?[^\d%]{1,7})?"
)
_DATE = re.compile(r"\d\d?\.\d\d\.\d\d(?:\d\d)?")
_IDENTIFIER = re.compile(r"[^\W\d]+[-/#]?\d\S*")
_DIGIT = re.compile(r"\d")
# Digits of a sum, plus rows that went into it, from which chance is no longer the likely cause.
_BEYOND_CHANCE = 5


class RowKind(Enum):
    RECORD = "record"
    POSSIBLE_TOTAL = "possible total"
    TOTAL = "total"


def without_totals(place: str, body: list[SourceRow], totals: str | None) -> list[SourceRow]:
    """`totals` is the option: drop, keep, or None to stop at a row that could be either."""
    if keeps_totals(place, totals):
        return body
    found = find_totals(body)
    doubtful = [line for line, kind in found.items() if kind is RowKind.POSSIBLE_TOTAL]
    if doubtful and totals is None:
        raise Failed(
            f"{place}: {row_numbers(doubtful)} could be a total of other rows, or a record",
            "Say which: totals: drop leaves out such rows, and totals: keep reads every row.",
        )
    if found:
        add_note(
            f"{place}: left out {row_numbers(list(found))} as totals. "
            "To read every row, give totals: keep."
        )
    return [row for row in body if row.line not in found]


def keeps_totals(place: str, totals: str | None) -> bool:
    if totals not in (None, "drop", "keep"):
        raise Failed(f"{place}: totals must be drop or keep, not {quoted(str(totals))}")
    return totals == "keep"


def refuse_append_below_total(place: str, body: Sequence[SourceRow]) -> None:
    """Only remarks may follow the total for it to count as the table's end."""
    found = find_totals(body)
    for row in reversed(body):
        if row.line in found:
            raise Failed(
                f"cannot append to {place}: row {row.line} looks like its total",
                "Remove that row, or make it the total row of an Excel table, which can move down.",
                "To append below it all the same, give totals: keep.",
            )
        if len(row.filled) > 1:
            return


def find_totals(body: Sequence[SourceRow]) -> dict[int, RowKind]:
    """The rows that are or may be totals, by line. A remark under the last total goes with it."""
    rows = list(zip(body, _figures(body), strict=True))
    with_figures = [row for row, figures in rows if figures]
    # Several totals may end a table, such as one for each currency.
    closing = list(takewhile(_has_label, reversed(with_figures)))
    several = {row.line for row in closing} if len(closing) > 1 else set()
    if rows and _has_label(body[0]):
        # Some reports put the total first.
        rows.append(rows.pop(0))
    records, found = _Records(), {}
    for row, figures in rows:
        is_last = bool(figures) and row is with_figures[-1]
        kind = records.judge(row, figures, is_last=is_last, among_labels=row.line in several)
        if kind is RowKind.RECORD:
            records.add(row, figures)
        else:
            found[row.line] = kind
            records.since_total.clear()
    if with_figures and found.get(end := with_figures[-1].line) is RowKind.TOTAL:
        remarks = [row.line for row in body if row.line > end and len(row.filled) == 1]
        found |= dict.fromkeys(remarks, RowKind.TOTAL)
    return dict(sorted(found.items()))


@dataclass(slots=True)
class _Sum:
    value: float = 0
    parts: int = 0
    largest: float = 0

    def add(self, figure: float) -> None:
        self.value += figure
        self.parts += 1
        self.largest = max(self.largest, abs(figure))

    def parts_of(self, figure: float) -> int:
        """0 unless `figure` is this sum, give or take the rounding of its parts."""
        slack = 0.0051 * min(self.parts, 10) if self.parts > 1 else 0.0001
        return self.parts if abs(figure - self.value) < slack else 0


class _Records:
    """What the records so far add up to, and what they have in common."""

    def __init__(self) -> None:
        self.since_total: dict[int, _Sum] = defaultdict(_Sum)
        self._overall: dict[int, _Sum] = defaultdict(_Sum)
        self._always_filled: set[int] | None = None
        self._always_digits: set[int] = set()
        self._texts: set[str] = set()
        self._has_gaps = False

    def add(self, row: SourceRow, figures: dict[int, float]) -> None:
        if not figures:
            # A heading or a remark says nothing about the shape of a record.
            return
        for column, figure in figures.items():
            if figure:
                self._overall[column].add(figure)
                self.since_total[column].add(figure)
        filled = set(row.filled)
        self._has_gaps |= row.after_gap
        if self._always_filled is None:
            self._always_filled, self._always_digits = filled, filled
        self._always_filled = self._always_filled & filled
        self._always_digits = {c for c in self._always_digits & filled if _has_digit(row.cells[c])}
        self._texts.update(row.cells[column] for column in filled - figures.keys())

    def judge(
        self, row: SourceRow, figures: dict[int, float], *, is_last: bool, among_labels: bool
    ) -> RowKind:
        if row.is_sum_formula:
            return RowKind.TOTAL
        # For each figure, how many rows it is the sum of.
        parts = {
            column: max(self._overall[column].parts_of(n), self.since_total[column].parts_of(n))
            for column, n in figures.items()
            if self._overall[column].parts
        }
        texts = {column: row.cells[column] for column in row.filled if column not in figures}
        label = next(filter(mentions_total, texts.values()), None)
        is_sum = bool(parts) and min(parts.values()) > 1
        # Such as an invoice number or a date, and unlike a currency, which the records have too.
        details = {
            c: text for c, text in texts.items() if text != label and text not in self._texts
        }
        if any(c in self._always_digits and _IDENTIFIER.fullmatch(t) for c, t in details.items()):
            return _possible_if(label is not None and is_sum and is_last)
        if label is None:
            return _possible_if(
                bool(parts) and self._is_unlabelled_sum(row, figures, parts, is_last)
            )
        has_lost_figures = not figures and bool(self._always_filled) and says_only_total(label)
        unlike = self._is_unlike(row) or has_lost_figures
        if any(parts.values()):
            closes = is_last and says_only_total(label)
            certain = (unlike and all(parts.values())) or (closes and (unlike or is_sum))
            return RowKind.TOTAL if certain and not details else RowKind.POSSIBLE_TOTAL
        # A total may be out of date, or cover only some of the rows.
        large = all(abs(figures[column]) >= self._smallest_total(column) for column in parts)
        at_end = bool(parts) and (among_labels or (is_last and large))
        return _possible_if(unlike or (at_end and not details))

    def _is_unlabelled_sum(
        self, row: SourceRow, figures: dict[int, float], parts: dict[int, int], is_last: bool
    ) -> bool:
        column = max(parts, key=lambda each: parts[each])
        if not parts[column]:
            return False
        if self._is_unlike(row, before=column) or (row.after_gap and not self._has_gaps):
            is_copy = all(parts.values()) and (is_last or len(row.filled) == len(figures))
            return parts[column] > 1 or is_copy
        digits = len(f"{abs(figures[column]):.2f}".replace(".", "").strip("0"))
        several = min(parts.values()) > 1
        return is_last and several and digits + parts[column] >= _BEYOND_CHANCE

    def _is_unlike(self, row: SourceRow, before: float = math.inf) -> bool:
        """Whether, left of a column, it lacks a cell or a number that every record has."""
        cells = dict(enumerate(row.cells))
        return any(
            not cell or (column in self._always_digits and not _has_digit(cell))
            for column in self._always_filled or ()
            if column < before
            for cell in [cells.get(column, "")]
        )

    def _smallest_total(self, column: int) -> float:
        return min(self._overall[column].largest, abs(self._overall[column].value))


def _possible_if(suspect: bool) -> RowKind:
    return RowKind.POSSIBLE_TOTAL if suspect else RowKind.RECORD


def _has_label(row: SourceRow) -> bool:
    return any(map(mentions_total, row.cells))


def _has_digit(text: str) -> bool:
    return bool(_DIGIT.search(text))


def _figures(body: Sequence[SourceRow]) -> list[dict[int, float]]:
    """Each row's numbers by column. A column's decimal mark is that of its unambiguous cells."""
    written = [
        {
            column: found
            for column, cell in enumerate(row.cells)
            if len(cell) < 40 and (found := _FIGURE.fullmatch(cell)) and not _DATE.fullmatch(cell)
        }
        for row in body
    ]
    marks = {
        column: mark[1]
        for row in written
        for column, found in row.items()
        if (mark := re.search(r"([.,])(?:\d\d?|\d{4,})$", found[1]))
    }
    return [{c: _value(found, marks.get(c)) for c, found in row.items()} for row in written]


def _value(found: re.Match[str], mark: str | None) -> float:
    whole, _, fraction = found[1].partition(mark or "no mark")
    size = float(re.sub(r"\D", "", whole) + "." + re.sub(r"\D", "", fraction))
    negative = found[2] or re.search("[-−(]", found.string[: found.start(1)])
    return -size if negative else size
