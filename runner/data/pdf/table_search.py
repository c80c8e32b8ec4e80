"""Finding the tables of a document: which lines belong under each header, page after page."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from runner.data.pdf.figures import is_currency
from runner.data.pdf.page import LINE_SPACING, Line, Page, Phrase
from runner.data.pdf.table_headers import Header, could_be_header, gap_between, header_at
from runner.data.total_words import mentions_total

# A line more ems than this below the last belongs to the table only if it looks like its rows.
_WIDEST_ROW_GAP = 3.2


@dataclass(frozen=True, slots=True)
class TablePart:
    """The lines of a table on one page."""

    page: Page
    header: Header
    lines: list[Line]


@dataclass(slots=True)
class FoundTable:
    parts: list[TablePart] = field(default_factory=list)
    # For each line with several texts, the columns that held a figure and those that held words.
    shapes: Counter[tuple[frozenset[int], frozenset[int]]] = field(default_factory=Counter)
    # The widest gap above a line of details, such as a serial number under a description.
    details_gap: float = LINE_SPACING

    @property
    def header(self) -> Header:
        return self.parts[0].header

    @property
    def has_figures(self) -> bool:
        return any(figures for figures, _ in self.shapes)


def find_tables(pages: Sequence[Page]) -> list[FoundTable]:
    tables: list[FoundTable] = []
    for page in pages:
        index = free = _continue_without_header(tables, page)
        while index < len(page.lines):
            found = header_at(page, index, free)
            end = _take_table(tables, page, *found) if found else None
            if end is None:
                index += 1
            else:
                index = free = end
    return tables


def stray_row(
    table: FoundTable, pages: Sequence[Page], tables: Sequence[FoundTable]
) -> Page | None:
    """A page with a line that looks like a row of `table`, but is in none of `tables`."""
    if len(table.header.columns) < 3 or not table.has_figures:
        return None
    taken = {line[0] for each in (table, *tables) for part in each.parts for line in part.lines}
    for page in pages:
        reader = _BodyReader(table, page, table.header)
        # What stands above the header on its own page is no part of the table.
        top = table.header.lines[0][0].baseline if page is table.parts[0].page else 0
        free = (line for line in page.lines if line[0] not in taken and line[0].baseline > top)
        if any(map(reader.is_like_the_rows, free)):
            return page
    return None


def nearest_column(header: Header, phrase: Phrase) -> int:
    columns = header.columns
    distances = [max(each.left - phrase.right, phrase.left - each.right, 0) for each in columns]
    return distances.index(min(distances))


def _take_table(tables: list[FoundTable], page: Page, header: Header, start: int) -> int | None:
    """Returns the index of the line after it, or None if the header has no rows."""
    earlier = [t for t in tables if t.header.key == header.key and t.parts[-1].page is not page]
    table = earlier[-1] if earlier else FoundTable()
    end = _BodyReader(table, page, header).read(start)
    if end == start:
        return None
    table.parts.append(TablePart(page, header, page.lines[start:end]))
    if not earlier:
        tables.append(table)
    return end


def _continue_without_header(tables: list[FoundTable], page: Page) -> int:
    """Rows at the top of a page may go on from the page before. Returns where they end."""
    open_tables = [each for each in tables if each.parts[-1].page.number == page.number - 1]
    for table in reversed(open_tables):
        header = table.parts[-1].header
        reader = _BodyReader(table, page, header)
        start = reader.first_row()
        if start is not None:
            end = reader.read(start)
            table.parts.append(TablePart(page, header, page.lines[start:end]))
            return end
    return 0


class _BodyReader:
    def __init__(self, table: FoundTable, page: Page, header: Header) -> None:
        self.table, self.page, self.header = table, page, header

    def first_row(self) -> int | None:
        """Where the table resumes on a page that does not repeat its header."""
        lines = self.page.lines
        for index, line in enumerate(lines[:15]):
            found = header_at(self.page, index, 0)
            if found and found[0].key == self.header.key:
                return None
            if self.is_like_the_rows(line):
                while index and self._is_wrapped_text(lines[index - 1], lines[index]):
                    index -= 1
                return index
            if found and found[0].stands_out and len(found[0].columns) >= len(self.header.columns):
                return None
        return None

    def read(self, start: int) -> int:
        """Returns the index of the line after the table's last."""
        lines, end = self.page.lines, start
        is_adjacent, is_past_total = True, False
        for index in range(start, len(lines)):
            line, above = lines[index], lines[index - 1]
            is_like = self.is_like_the_rows(line)
            if not is_like and (self._is_footer(index) or self._starts_another_table(index)):
                break
            widest = _WIDEST_ROW_GAP * (1.5 if end == start else 1)
            is_near = index == 0 or gap_between(above, line) <= widest
            is_adjacent &= is_near or self._is_in_the_grid(line)
            if is_like or (is_adjacent and self._is_row(line)):
                self._learn(line, lines[end - 1 : index] if end > start else [])
                end, is_adjacent = index + 1, True
                is_past_total = not is_like and (is_past_total or mentions_total(line[0].text))
            elif end == index > start and self._is_last_of_a_cell(above, line):
                end = index + 1
            elif is_past_total or self._is_prose(line):
                is_adjacent = False
        return end

    def _shape(self, line: Line) -> tuple[frozenset[int], frozenset[int]]:
        placed = [(nearest_column(self.header, phrase), phrase) for phrase in line]
        figures = frozenset(column for column, phrase in placed if phrase.figure)
        words = frozenset(column for column, phrase in placed if not is_currency(phrase.text))
        return figures, words - figures

    def _learn(self, row: Line, lines_before: Sequence[Line]) -> None:
        if not self._spans(row):
            self.table.shapes[self._shape(row)] += 1
        for upper, lower in list(pairwise(lines_before))[:1]:
            gap = gap_between(upper, lower)
            if nearest_column(self.header, lower[0]) and gap < _WIDEST_ROW_GAP:
                self.table.details_gap = max(self.table.details_gap, gap + 0.1)

    def _spans(self, line: Line) -> bool:
        return any(len(self.header.columns_under(phrase)) > 1 for phrase in line)

    def _is_prose(self, line: Line) -> bool:
        return self._spans(line) and not self._is_in_the_grid(line) and bool(self.table.shapes)

    def _is_row(self, line: Line) -> bool:
        figures, words = self._shape(line)
        if self._is_in_the_grid(line):
            return True
        if self.table.has_figures:
            return bool(figures) and len(line) > 1
        return len(figures | words) > 1 and (bool(figures) or not self._spans(line))

    def is_like_the_rows(self, line: Line) -> bool:
        """It has figures where earlier rows have, and fills most of the columns."""
        figures, words = self._shape(line)
        width = len(self.header.columns)
        if self._spans(line) or len(figures | words) < max(2, min(width, 3), width / 2):
            return False
        if not self.table.has_figures:
            is_full = len(words) == width and width > 2
            return is_full and (figures, words) in self.table.shapes and self._is_aligned(line)
        known = any(figures and figures == earlier for earlier, _ in self.table.shapes)
        return known and self._is_aligned(line)

    def _is_aligned(self, line: Line) -> bool:
        """Whether its texts are set like the header's, or like those of an earlier page's rows."""
        above = self.page.between(-1e6, line[0].middle - 1)[-200:]
        before = [p for part in self.table.parts[-1:] for row in part.lines[-40:] for p in row]
        known = [*(p for row in self.header.lines for p in row), *before]
        if not self.table.parts or self.header.lines[0][0] in above:
            known += [p for p in above if p.baseline > self.header.lines[0][0].baseline]
        aligned = sum(any(phrase.aligns_with(other) for other in known) for phrase in line)
        return aligned >= 0.75 * len(line)

    def _starts_another_table(self, index: int) -> bool:
        line, above = self.page.lines[index], self.page.lines[index - 1]
        if not could_be_header(line) or self._is_in_the_grid(line):
            return False
        if len(line) > len(self.header.columns) + 1:
            return True
        found = header_at(self.page, index, index)
        if not found:
            return False
        other = found[0]
        if other.key == self.header.key or len(other.columns) > len(self.header.columns):
            return True
        if gap_between(above, line) <= LINE_SPACING:
            return False
        is_in_other_type = line[-1].style != above[-1].style and bool(self.table.shapes)
        return other.stands_out and (is_in_other_type or self._spans(line))

    def _is_footer(self, index: int) -> bool:
        """On a full page, the footer can be as near to the last row as another row would be."""
        lines, number = self.page.lines, self.page.number
        if not 0 < index >= len(lines) - 3 or self._is_in_the_grid(lines[index]):
            return False
        page_number = rf"(?:Page|Seite|Página|Pagina) {number}\b.*|{number} ?(?:/|of) ?\d+"
        if any(re.fullmatch(page_number, phrase.text) for phrase in lines[index]):
            return True
        row_size = min(phrase.size for line in self.header.lines for phrase in line)
        is_small = all(phrase.size < 0.9 * row_size for phrase in lines[index])
        is_apart = gap_between(lines[index - 1], lines[index]) > 2
        return is_small and is_apart and lines[index][0].size < 0.9 * lines[index - 1][0].size

    def _is_in_the_grid(self, line: Line) -> bool:
        """Whether the header's vertical rules reach this line."""
        if not self.header.is_ruled:
            return False
        rules = self.page.rules_across(line[0])
        inner = [column.left for column in self.header.columns[1:]]
        return all(any(abs(at - edge) < 2 for at in rules) for edge in inner)

    def _is_wrapped_text(self, upper: Line, lower: Line) -> bool:
        return gap_between(upper, lower) <= LINE_SPACING and not self._spans(upper)

    def _is_last_of_a_cell(self, above: Line, line: Line) -> bool:
        if self._spans(line) or self.page.has_rule_under(above[0], line[0]):
            return False
        over = [phrase for phrase in above if phrase.overlaps(line[0].left, line[0].right)]
        if over and over[0] is above[0] and over[0].figure and over[0].text[-1] not in "-/":
            # Words under a row's number or date are a remark under the table.
            return False
        return gap_between(above, line) <= self.table.details_gap and not line[0].style.bold
