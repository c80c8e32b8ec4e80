"""A table's header on a page, and the columns that it marks out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from runner.data.pdf.captions import caption_key
from runner.data.pdf.page import LINE_SPACING, Line, Page, Phrase

_MOST_LINES = 8


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Header:
    lines: Sequence[Line]
    columns: Sequence[Column]
    # Vertical rules part all of its columns, which then reach from rule to rule.
    is_ruled: bool
    # A rule or its type sets it off from the line below.
    stands_out: bool

    @property
    def key(self) -> list[str]:
        return [caption_key(column.name) for column in self.columns]

    def columns_under(self, phrase: Phrase) -> list[int]:
        inset = min(1, (phrase.right - phrase.left) / 4)
        return [
            index
            for index, column in enumerate(self.columns)
            if phrase.overlaps(column.left + inset, column.right - inset)
        ]


def could_be_header(line: Line) -> bool:
    # Where only some texts end in a colon, they are captions, and the others their values.
    has_captions = len({phrase.text.endswith(":") for phrase in line}) > 1
    return len(line) > 1 and all(map(_could_be_name, line)) and not has_captions


def header_at(page: Page, index: int, first_free: int) -> tuple[Header, int] | None:
    """The header that includes this line, and the index of the line after it.

    Names wrap, so it may take in lines below, and lines above as far as `first_free`.
    """
    lines = page.lines
    if not could_be_header(lines[index]):
        return None
    start, end = index, index + 1
    while start and end - start < _MOST_LINES:
        upper, lower = lines[start - 1], lines[start]
        is_free = start > first_free and _continues_upward(page, upper, lower)
        if not (is_free or _share_ruled_cells(page, upper, lower)):
            break
        start -= 1
    while end < len(lines) and end - start < _MOST_LINES and _continues_downward(page, start, end):
        end += 1
    own = lines[start:end]
    columns = _columns(sorted((phrase for line in own for phrase in line), key=lambda p: p.left))
    if len(columns) < 2:
        return None
    ruled = _between_rules(page.rules_across(lines[index][0]), columns)
    stands_out = end < len(lines) and _is_set_off(page, lines[end - 1], lines[end])
    return Header(own, ruled or columns, bool(ruled), stands_out), end


def gap_between(upper: Line, lower: Line) -> float:
    """From one baseline to the next, in ems."""
    return (lower[0].baseline - upper[0].baseline) / max(upper[0].size, lower[0].size)


def _could_be_name(phrase: Phrase) -> bool:
    if phrase.is_field or re.search(r":.*\w", phrase.text):
        return False
    return not phrase.figure or bool(re.fullmatch(r"(?:[QH][1-4] ?)?(?:20\d\d)?", phrase.text))


def _is_set_off(page: Page, upper: Line, lower: Line) -> bool:
    return upper[0].style != lower[0].style or page.has_rule_under(upper[0], lower[0])


def _is_same_block(page: Page, upper: Line, lower: Line) -> bool:
    is_close = gap_between(upper, lower) <= LINE_SPACING
    return is_close and not _is_set_off(page, upper, lower)


def _share_ruled_cells(page: Page, upper: Line, lower: Line) -> bool:
    rules = page.rules_across(upper[0])
    if len(rules) < 4 or rules != page.rules_across(lower[0]):
        return False
    is_alike = upper[0].style.bold == lower[0].style.bold and all(map(_could_be_name, upper))
    return is_alike and not page.has_rule_under(upper[0], lower[0])


def _continues_upward(page: Page, upper: Line, lower: Line) -> bool:
    # A lone text at the left is the table's title.
    is_title = len(upper) == 1 and upper[0].left < lower[0].right
    return _is_same_block(page, upper, lower) and not is_title and all(map(_could_be_name, upper))


def _continues_downward(page: Page, start: int, end: int) -> bool:
    lines = page.lines
    upper, line = lines[end - 1], lines[end]
    if not all(map(_could_be_name, line)) or page.has_rule_under(upper[0], line[0]):
        return False
    gap = gap_between(upper, line)
    are_units = all(re.fullmatch(r"[(\[].*[)\]]", phrase.text) for phrase in line)
    if gap > 2 or (_is_set_off(page, upper, line) and not are_units):
        return False
    figures = [phrase for below in lines[end + 1 : end + 3] for phrase in below if phrase.figure]
    if are_units or any(each.overlaps(p.left, p.right) for each in figures for p in line[1:]):
        return True
    # In a table that is all in one type, the first row would pass the tests above too.
    ends_soon = any(_is_set_off(page, a, b) for a, b in pairwise(lines[end : end + 4]))
    is_partial = len(line) < max(map(len, lines[start:end])) and line[0].left > upper[0].right
    return gap <= LINE_SPACING and (ends_soon or is_partial)


def _columns(phrases: Sequence[Phrase]) -> list[Column]:
    """`phrases` are sorted from left to right. Those that lie over each other are one name."""
    groups: list[list[Phrase]] = []
    for phrase in phrases:
        if groups and phrase.left < max(each.right for each in groups[-1]):
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    return [
        Column(
            " ".join(each.text for each in sorted(group, key=lambda p: (p.baseline, p.left))),
            group[0].left,
            max(each.right for each in group),
        )
        for group in groups
    ]


def _between_rules(rules: Sequence[float], named: Sequence[Column]) -> list[Column]:
    """The columns that vertical rules mark out, or none unless each name has one to itself."""
    if not all(any(a.right - 1 <= at <= b.left + 1 for at in rules) for a, b in pairwise(named)):
        return []
    edges = list(rules)
    if edges[0] > named[0].left + 1:
        edges.insert(0, -1e6)
    if edges[-1] < named[-1].right - 1:
        edges.append(1e6)
    columns = []
    for left, right in pairwise(edges):
        names = [each.name for each in named if left < (each.left + each.right) / 2 <= right]
        if names or right - left > 8:
            columns.append(Column(" ".join(names), left, right))
    return columns
