"""From the lines of a table to its cells: which column each text is in, and which row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from runner.data.pdf.figures import FigureKind, figure_kind, is_currency
from runner.data.pdf.page import LINE_SPACING, Line, Page, Phrase
from runner.data.pdf.table_headers import Column, Header, gap_between
from runner.data.pdf.table_search import FoundTable, TablePart, nearest_column

# Gaps between lines that differ by fewer ems than this count as equal.
_SAME_GAP = 0.08


@dataclass(frozen=True, slots=True)
class PrintedRow:
    page: int
    cells: list[str]
    # Why its cells cannot be trusted, if they cannot.
    doubt: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class _PlacedLine:
    phrases: Line
    cells: dict[int, str]
    doubt: str

    @property
    def figures(self) -> set[int]:
        return {column for column, text in self.cells.items() if figure_kind(text)}


def rows_of(table: FoundTable) -> tuple[list[str], list[PrintedRow]]:
    """The names of the columns, and the rows."""
    layouts = _with_unnamed_columns(table)
    placed = [
        [_place(part.page, header, line) for line in part.lines]
        for part, header in zip(table.parts, layouts, strict=True)
    ]
    key = _key_column([line for lines in placed for line in lines])
    groups: list[tuple[int, list[_PlacedLine]]] = []
    for part, lines in zip(table.parts, placed, strict=True):
        for index, group in enumerate(_RowSplitter(part.page, lines, key, bool(groups)).rows()):
            if groups and index == 0 and _is_rest_of_a_row(group, key):
                groups[-1][1].extend(group)
            else:
                groups.append((part.page.number, group))
    names = [column.name for column in layouts[0].columns]
    return names, [_joined(page, group, len(names)) for page, group in groups]


def _key_column(lines: Sequence[_PlacedLine]) -> int | None:
    """The column in which a row has just one figure: usually the last amount."""
    numbers = Counter(
        column
        for line in lines
        for column, text in line.cells.items()
        if figure_kind(text) is FigureKind.NUMBER
    )
    counts = numbers or Counter(column for line in lines for column in line.figures)
    return max((c for c in counts if counts[c] >= 0.4 * max(counts.values())), default=None)


def _is_rest_of_a_row(group: Sequence[_PlacedLine], key: int | None) -> bool:
    """A page break can cut through a wrapped cell."""
    has_figures = any(line.figures for line in group)
    return key is not None and not has_figures and not group[0].phrases[0].style.bold


def _with_unnamed_columns(table: FoundTable) -> list[Header]:
    """Each part's header, with its columns as wide as their texts, and those that lack a name."""
    headers = [_widened(part) for part in table.parts]
    names = [[column.name for column in header.columns] for header in headers]
    if all(each.count("") == names[0].count("") for each in names):
        return headers
    # Only some pages have the unnamed column, so its texts go to the nearest named one.
    return [replace(each, columns=[c for c in each.columns if c.name]) for each in headers]


def _widened(part: TablePart) -> Header:
    header = part.header
    if header.is_ruled:
        return header
    # Headings and totals ignore the columns, so only the fuller lines count.
    fullest = max(map(len, part.lines))
    phrases = [
        phrase
        for line in part.lines
        for phrase in line
        if len(line) > fullest / 2 and not is_currency(phrase.text)
    ]
    columns, used = list(header.columns), set()
    strays = []
    for phrase in sorted(phrases, key=lambda each: not header.columns_under(each)):
        under = replace(header, columns=columns).columns_under(phrase)
        if len(under) == 1:
            columns[under[0]] = _stretched(columns[under[0]], phrase.left, phrase.right)
            used.add(under[0])
        elif not under:
            strays.append(phrase)
    unnamed: list[Column] = []
    for phrase in sorted(strays, key=lambda each: each.left):
        nearest = nearest_column(replace(header, columns=columns), phrase)
        if nearest not in used:
            columns[nearest] = _stretched(columns[nearest], phrase.left, phrase.right)
        elif unnamed and phrase.left < unnamed[-1].right:
            unnamed[-1] = _stretched(unnamed[-1], phrase.left, phrase.right)
        else:
            unnamed.append(Column("", phrase.left, phrase.right))
    return replace(header, columns=sorted([*columns, *unnamed], key=lambda column: column.left))


def _stretched(column: Column, left: float, right: float) -> Column:
    return Column(column.name, min(column.left, left), max(column.right, right))


def _place(page: Page, header: Header, line: Line) -> _PlacedLine:
    cells: dict[int, str] = {}
    doubt = ""
    for phrase, following in zip(line, [*line[1:], None], strict=True):
        under = header.columns_under(phrase)
        column = under[0] if under else nearest_column(header, phrase)
        if under and phrase.figure is FigureKind.NUMBER:
            column = under[-1]
        elif not under and following and _is_currency_of(phrase, following):
            column = nearest_column(header, following)
        if len(under) > 1 and len(line) > 2:
            doubt = "a text runs across two columns"
        if page.is_overprinted(phrase):
            doubt = "two texts are printed over each other"
        if phrase.figure and figure_kind(cells.get(column, "")):
            doubt = "two figures stand in one column"
        cells[column] = f"{cells.get(column, '')} {phrase.text}".strip()
    return _PlacedLine(line, cells, doubt)


def _is_currency_of(phrase: Phrase, following: Phrase) -> bool:
    return is_currency(phrase.text) and following.figure is FigureKind.NUMBER


def _joined(page: int, lines: Sequence[_PlacedLine], width: int) -> PrintedRow:
    cells = [""] * width
    for line in lines:
        for column, text in line.cells.items():
            cells[column] = _wrapped(cells[column], text)
    return PrintedRow(page, cells, next((line.doubt for line in lines if line.doubt), ""))


def _wrapped(start: str, rest: str) -> str:
    if figure_kind(start) is figure_kind(rest) is FigureKind.NUMBER:
        # With a space between them, 4 and 375.00 would read as one number.
        return f"{start}; {rest}"
    breaks_at_hyphen = start[-1:] in ("-", "/") and start[-2:-1].isalnum()
    return start + rest if breaks_at_hyphen else f"{start} {rest}".strip()


class _RowSplitter:
    def __init__(
        self, page: Page, lines: list[_PlacedLine], key: int | None, is_continued: bool
    ) -> None:
        self.page, self.lines, self.key = page, lines, key
        self.is_continued = is_continued

    def rows(self) -> list[list[_PlacedLine]]:
        band = 0
        bands = [0]
        for upper, lower in pairwise(self.lines):
            band += self.page.has_rule_under(upper.phrases[0], lower.phrases[0])
            bands.append(band)
        grouped = groupby(zip(bands, self.lines, strict=True), key=lambda pair: pair[0])
        parts = [[line for _, line in pairs] for _, pairs in grouped]
        if self.key is None and len(parts) > 1:
            return parts
        return [row for part in parts for row in self._split(part, is_ruled=len(parts) > 2)]

    def _anchors(self, lines: list[_PlacedLine], gaps: list[float], *, is_ruled: bool) -> list[int]:
        """For each row, the one line that holds its figures."""
        if self.key is None:
            return [i for i, line in enumerate(lines) if 0 in line.cells and len(line.cells) > 1]
        keyed = {i for i, line in enumerate(lines) if self.key in line.figures}
        if is_ruled:
            return sorted(keyed)
        # A row whose amount is empty is known by its other figures, and by the space above it.
        usual = {self.key}.union(*(lines[i].figures for i in keyed))
        row_gap = min((gaps[i] for i in keyed if i), default=0)
        unkeyed = {
            i
            for i, line in enumerate(lines)
            if len(line.cells) > 1 and (line.figures & usual or self.key in line.cells)
            if i == 0 or gaps[i] > row_gap - _SAME_GAP
        }
        return sorted(keyed | unkeyed)

    def _split(self, lines: list[_PlacedLine], *, is_ruled: bool) -> list[list[_PlacedLine]]:
        # gaps[i] is the one above lines[i].
        gaps = [0.0, *(gap_between(a.phrases, b.phrases) for a, b in pairwise(lines))]
        anchors = self._anchors(lines, gaps, is_ruled=is_ruled)
        if not anchors or (is_ruled and len(anchors) == 1):
            return [lines]
        headings = [i for i in range(len(lines)) if self._is_heading(lines, gaps, anchors, i)]
        cuts = {0, len(lines), *headings, *(i + 1 for i in headings)}
        if self.is_continued and lines[0] is self.lines[0] and _is_apart(lines, gaps, anchors[0]):
            cuts.add(anchors[0])
        starts_above = anchors[0] > 0 and anchors[0] not in cuts
        for upper, lower in pairwise(anchors):
            if not any(upper < cut <= lower for cut in cuts):
                cuts.add(_cut_between(lines, gaps, upper, lower, starts_above=starts_above))
        return [lines[start:end] for start, end in pairwise(sorted(cuts))]

    def _is_heading(
        self, lines: list[_PlacedLine], gaps: list[float], anchors: list[int], index: int
    ) -> bool:
        """A line that belongs to no row, such as the name of a group of rows."""
        line = lines[index]
        if len(line.cells) > 1 or index in anchors:
            return False
        around = [gaps[i] for i in (index, index + 1) if 0 < i < len(lines)]
        is_bold = line.phrases[0].style.bold and not lines[anchors[0]].phrases[0].style.bold
        is_first_line = index + 1 < len(lines) and gaps[index + 1] <= LINE_SPACING
        if is_bold and not (is_first_line and gaps[index + 1] < 0.9 * max(gaps)):
            return True
        if index > anchors[0] and min(line.cells) > min(lines[anchors[0]].cells):
            return False
        return all(gap > LINE_SPACING + 0.2 for gap in around)


def _is_apart(lines: list[_PlacedLine], gaps: list[float], anchor: int) -> bool:
    """Whether the lines above a page's first figures are the rest of the last page's row."""
    starts_small = any(text[0].islower() for text in lines[anchor].cells.values() if text)
    row_gap = max(gaps[anchor + 1 : anchor + 6], default=LINE_SPACING)
    return gaps[anchor] > row_gap - _SAME_GAP and not starts_small


def _cut_between(
    lines: list[_PlacedLine], gaps: list[float], upper: int, lower: int, *, starts_above: bool
) -> int:
    """Where the next row starts. Figures may stand at the top, middle or bottom of a row."""
    places = range(upper + 1, lower + 1)
    widest = max(gaps[place] for place in places)
    candidates = [place for place in places if gaps[place] > widest - _SAME_GAP]
    # Evenly spaced lines: a row rarely starts with a small letter.
    capitals = [place for place in candidates if not lines[place].phrases[0].text[0].islower()]
    candidates = capitals or candidates
    return candidates[0] if starts_above else candidates[-1]
