"""Adding to the end of a CSV, JSON Lines or text file, in the file's own spelling."""

import codecs
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from runner.base.errors import Failed
from runner.data.csv_writer import CsvLayout, new_csv
from runner.data.decoding import Decoded, check_size, decode
from runner.data.json_files import LINES, as_items, dump_json, unless_json_text
from runner.data.rows import OutputRows
from runner.data.values import as_text


def is_csv_rows(path: Path, value: object) -> bool:
    return isinstance(value, Mapping | list | tuple) and path.suffix.lower() in (".csv", ".tsv")


def decode_for_append(path: Path, old: bytes, encoding: str | None) -> Decoded:
    """With an encoding that keeps the file's byte order, and writes no second byte order mark."""
    if not old:
        return Decoded("", checked_encoding(path, encoding))
    existing = decode(path, old, encoding)
    name = codecs.lookup(existing.encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        name += "-be" if old.startswith("\ufeff".encode(f"{name}-be")) else "-le"
    return Decoded(existing.text, name)


def checked_encoding(path: Path, encoding: str | None) -> str:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError as error:
        raise Failed(
            f'cannot write {path}: there is no encoding named "{encoding}"',
            "For a CSV that Excel opens, give encoding: utf-8-sig.",
        ) from error
    return encoding or "utf-8"


class TextWriter:
    """Can be used for one append after another: it holds what it knows, and not the text."""

    def __init__(
        self, path: Path, old: bytes, value: object, encoding: str | None, keep_totals: bool
    ) -> None:
        """`value` is the first to be written. The others must be rows if it is, and else not."""
        existing = decode_for_append(path, old, encoding)
        self._path, self._encoding, self._newline = path, existing.encoding, existing.newline
        self._at_line_start = not existing.text or existing.text.endswith(("\n", "\r"))
        self._size, self._checksum = len(old), zlib.crc32(old)
        self._layout: CsvLayout | None = None
        # False once the file must be read again before another append.
        self.is_reusable = bool(existing.text)
        if is_csv_rows(path, value):
            names = OutputRows.of(str(path), value).names
            self._layout = CsvLayout.of(path, existing, names, keep_totals)
            self.is_reusable = self._layout is not None

    def addition(self, value: object) -> bytes:
        """`value` on a line of its own."""
        text = self._text(value)
        if "\0" in text:
            raise Failed(
                f"cannot write {self._path}: a value has a NUL character, which text cannot hold",
                "Remove it from the value, or write an .xlsx or .json file.",
            )
        if text and not self._at_line_start:
            text = "\n" + text
        if self._newline != "\n":
            text = re.sub(r"\r?\n", self._newline, text)
        added = text.encode(self._encoding)
        check_size(self._path, self._size + len(added), " with what would be written")
        return added

    def take_in(self, added: bytes) -> None:
        """Learn that the file has grown by these bytes."""
        self._size, self._checksum = self._size + len(added), zlib.crc32(added, self._checksum)
        text = added.decode(self._encoding, "replace")
        if text:
            self._at_line_start = text.endswith(("\n", "\r"))
        if "\ufffd" in text or (self._layout and not self._layout.take_in(text)):
            self.is_reusable = False

    def catch_up(self, content: bytes) -> bool:
        """Whether this writer still fits a file that another has changed, perhaps by appending."""
        if zlib.crc32(memoryview(content)[: self._size]) != self._checksum:
            return False
        self.take_in(content[self._size :])
        return self.is_reusable

    def _text(self, value: object) -> str:
        path, several = self._path, isinstance(value, Mapping | list | tuple)
        if path.suffix.lower() in LINES:
            return "".join(f"{dump_json(i)}\n" for i in as_items(unless_json_text(path, value)))
        if is_csv_rows(path, value):
            rows = OutputRows.of(str(path), value)
            return self._layout.lines(rows) if self._layout else new_csv(path, rows)
        if several or value is None:
            raise Failed(
                f"{path} takes text, not {'a list or a mapping' if several else 'null'}",
                'Name a .csv, .xlsx or .json file, or make text of the value, as with join("\\n").',
            )
        return as_text(value)
