"""Reading CSV and its relatives, whatever separates the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from runner.base.errors import Failed
from runner.data.csv_injection import restore
from runner.data.decoding import LIMIT, Decoded
from runner.data.headers import SAMPLE, header_lines, matches, split_at_header
from runner.data.notes import add_note
from runner.data.numbers import quoted
from runner.data.source_rows import SourceRow, without_empty

_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe"}
_SPELLINGS = {name: mark for mark, name in _NAMES.items()} | {"\\t": "\t", "space": " "}
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n]|\Z)', re.IGNORECASE)
_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_SPLIT_AMOUNT = re.compile(r",[-$€£]?\d{1,3},\d{3}\.\d\d,")
_SAMPLE_SIZE = 200_000


@dataclass(frozen=True, slots=True)
class Delimited:
    header: SourceRow
    body: Sequence[SourceRow]


def read_delimited(
    path: Path,
    decoded: Decoded,
    separator: str | None = None,
    header_row: str | None = None,
    columns: Collection[str] = (),
) -> Delimited | None:
    """None for a file with nothing in it."""
    separator, records = split_rows(path, decoded, separator, header_row, columns)
    if not records:
        return None
    header, body = split_at_header(str(path), records, header_row, columns)
    if row := _too_long(header, body):
        raise Failed(
            f"{path}, line {row.line}: {len(row.cells)} cells, "
            f"but the header on line {header.line} has {len(header.cells)}",
            f"Put quotes round a cell that holds a {_NAMES.get(separator, 'separator')}.",
            "If the file was misread, give its separator or its header_row.",
        )
    return Delimited(header, body)


def split_rows(
    path: Path,
    decoded: Decoded,
    separator: str | None = None,
    header_row: str | None = None,
    columns: Collection[str] = (),
) -> tuple[str, list[SourceRow]]:
    """The separator, and every row that is not empty."""
    text = decoded.text.removesuffix("\x1a")
    if decoded.newline != "\n":
        text = re.sub(r"\r+\n|\r", "\n", text)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], separator or declared[1]
    if header_row is not None:
        text = _blank_above(text, header_lines(str(path), header_row)[0])
    separator = (
        _given_separator(path, separator) if separator else _detect_separator(path, text, columns)
    )
    return separator, list(_records(path, text, separator))


def _too_long(header: SourceRow, body: Sequence[SourceRow]) -> SourceRow | None:
    """An empty cell too many is harmless only where every record ends in one.

    Otherwise a separator in a value may have pushed an empty last cell out of the table.
    """
    width = len(header.cells)
    long = [row for row in body if len(row.cells) > width]
    if overflowing := next((row for row in long if any(row.cells[width:])), None):
        return overflowing
    if not long:
        return None
    has_whole_row = any(len(row.cells) == width for row in body)
    all_split = all(_SPLIT_AMOUNT.search(",".join(row.cells)) for row in long)
    return long[0] if has_whole_row or all_split else None


def _blank_above(text: str, line: int) -> str:
    """What stands above a header that was named need not be CSV at all."""
    above = max(line - 1, 0)
    lines = text.split("\n", above)
    return "\n" * above + lines[-1] if len(lines) > above and lines[-1].strip() else text


def _records(path: Path, text: str, separator: str) -> Iterator[SourceRow]:
    return iter(without_empty(_rows(path, _unpadded(text, separator), separator)))


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(LIMIT)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, list(map(restore, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Failed(
            f"{path}, line {line}: a quoted cell does not end at its closing quote, or has none",
            'Inside a quoted cell, write each quote twice: "a 5"" nail".',
            "If the file was misread, give its separator or its header_row.",
        ) from error


def _unpadded(text: str, separator: str) -> str:
    """Drop the spaces round cells, but not those inside quotes."""
    end = re.escape(separator) + r"\r\n"
    pad = " \t\xa0\u3000\ufeff".replace(separator, "")
    if not re.search(rf"(?<![^{end}])[{pad}]|[{pad}](?![^{end}])", text):
        return text
    cell = rf'[{pad}]*"[^"]*(?:""[^"]*)*"[{pad}]*(?![^{end}])|[^{end}]+'
    return re.sub(cell, lambda found: found[0].strip(pad), text)


def _given_separator(path: Path, separator: str) -> str:
    mark = _SPELLINGS.get(separator.lower(), separator)
    if len(mark) != 1 or mark in '"\r\n':
        raise Failed(
            f"{path}: {quoted(separator)} cannot be a separator",
            "Give one character, or comma, semicolon, tab, pipe or space.",
        )
    return mark


def _detect_separator(path: Path, text: str, columns: Collection[str]) -> str:
    """The separator under which the first rows are most alike."""
    sample = text[:_SAMPLE_SIZE]
    usual = "\t" if path.suffix.lower() in (".tsv", ".tab") else ","
    readings = {mark: _sample(path, sample, mark) for mark in _NAMES}
    scores = {mark: _score(rows, columns) for mark, rows in readings.items()}
    best = [mark for mark, score in scores.items() if score == max(scores.values())]
    if not scores[best[0]][1]:
        # One column. A mark that occurs now and then is part of the text.
        return max(readings, key=lambda m: (len(readings[m]), _unsplit(readings[m]), m == usual))
    tied = best
    if "\t" in best:
        best = ["\t"]
    elif "," in best and _commas_are_punctuation(sample):
        best = _without_false_comma(best, readings[","], columns_found=scores[","][0])
    if len(best) > 1:
        names = [_NAMES[mark] for mark in best]
        raise Failed(
            f"{path}: the separator could be a {' or a '.join(names)}",
            f"Say which, with {' or '.join(f'separator: {name}' for name in names)}.",
        )
    if best != tied:
        add_note(
            f"{path}: took the {_NAMES[best[0]]} as the separator, though another mark fits too. "
            f"To confirm that, give separator: {_NAMES[best[0]]}."
        )
    return best[0]


def _without_false_comma(
    best: list[str], by_comma: list[SourceRow], columns_found: int
) -> list[str]:
    """The separators that remain possible when every comma may be part of the text."""
    if len(best) > 1:
        return [mark for mark in best if mark != ","]
    title, *rows = by_comma
    if len(title.cells) > 1 or rows[0].after_gap or columns_found >= 2:
        return best
    # A title over a table, or one column of names or amounts with commas in them.
    are_amounts = all(re.fullmatch(r"-?[\d.]+", row.cells[0]) for row in rows)
    return [";"] if are_amounts else [",", ";"]


def _sample(path: Path, text: str, separator: str) -> list[SourceRow]:
    """The first records, as far as their quotes make sense with this separator."""
    records: list[SourceRow] = []
    with suppress(Failed):
        records.extend(islice(_records(path, text, separator), SAMPLE))
    return records


def _score(records: list[SourceRow], columns: Collection[str]) -> tuple[int, int]:
    """Expected columns found; then rows of the commonest width, plus those split at all."""
    widths = [len(row.cells) for row in records]
    start = next((index for index, width in enumerate(widths) if width > 1), len(widths))
    split = Counter(width for width in widths if width > 1)
    named = max(matches(records, columns), default=0)
    if not split or (start and split.total() <= max(1, (len(widths) - start) / 2) and named < 2):
        return 0, 0
    return named, max(split.values()) + split.total()


def _unsplit(records: list[SourceRow]) -> bool:
    return all(len(row.cells) == 1 for row in records)


def _commas_are_punctuation(text: str) -> bool:
    """Whether each comma is followed by a space, or stands between digits."""
    return not re.search(r"(?<!\d),(?! )|,(?![ \d])", text)
