"""Rows keyed by their header, wherever the cells came from."""

import unicodedata
from dataclasses import dataclass
from itertools import zip_longest


@dataclass(frozen=True, slots=True)
class Table:
    """`lines[i]` is where `rows[i]` starts in its file, counted from 1."""

    header: list[str]
    rows: list[dict[str, str]]
    lines: list[int]


def column_key(name: str) -> str:
    """What two spellings of one column share: `Last Name`, `last_name` and `LAST-NAME`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in folded if not (char.isspace() or char in "_-\u200b\ufeff"))


def column_names(header: list[str], width: int = 0) -> list[str]:
    """A distinct name for each column: `column 3` for an empty one, `Total 2` for a repeat."""
    written = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in header]
    written += [""] * (width - len(written))
    reserved = set(written)
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, cell in enumerate(written, 1):
        name = stem = cell or f"column {position}"
        while name in names or (name != cell and name in reserved):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} {repeats[stem]}"
        names[name] = None
    return list(names)


def rows_by_header(cells: list[list[str]]) -> list[dict[str, str]]:
    """The rows under `cells[0]`. Every row has every column, and no cell is dropped."""
    if not cells:
        return []
    names = column_names(cells[0], max(map(len, cells)))
    return [dict(zip_longest(names, row, fillvalue="")) for row in cells[1:]]
