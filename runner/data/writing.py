"""Writing a value to a file, in the format that the file's name asks for."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from runner.base.errors import Failed
from runner.base.files import write_atomically
from runner.data.csv_writer import delimited_lines
from runner.data.decoding import Decoded, check_size, decode, read_bytes
from runner.data.file_lock import locked
from runner.data.json_files import LINES, dump_json, parse_json
from runner.data.rows import OutputRows
from runner.data.values import as_text

_WORKBOOKS = (".xlsx", ".xlsm")


def write_file(
    path: Path, value: object, *, append: bool = False, sheet: str | None = None
) -> None:
    """All or nothing, and safe beside other processes that write the same file."""
    with _explained(path):
        _check_place(path)
        with locked(path):
            write_atomically(path, _content(path, value, append, sheet))


def check_writable(
    path: Path, value: object, *, append: bool = False, sheet: str | None = None
) -> None:
    """Raises what `write_file` would, as far as can be known, and changes nothing."""
    with _explained(path):
        _check_place(path)
        _content(path, value, append, sheet)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise Failed(
            f"cannot write {path}: its encoding has no U+{ord(error.object[error.start]):04X}",
            "If the file exists, save it as UTF-8 first.",
        ) from error
    except (OSError, ValueError) as error:
        raise Failed(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error


def _check_place(path: Path) -> None:
    target = path.resolve()
    folder = next(parent for parent in (*target.parents, target) if parent.exists())
    if target.exists() and not target.is_file():
        raise Failed(f"cannot write {path}: it is {'a folder' if target.is_dir() else 'no file'}")
    if not folder.is_dir():
        raise Failed(f"cannot write {path}: {folder} is not a folder")
    for place in (folder, target):
        if place.exists() and not os.access(place, os.W_OK):
            raise Failed(f"cannot write {path}: {place} is read-only")


def _content(path: Path, value: object, append: bool, sheet: str | None) -> bytes:
    suffix = path.suffix.lower()
    if sheet is not None and suffix not in _WORKBOOKS:
        raise Failed(f"{path} is not a workbook, so it has no sheets", "Write an .xlsx file.")
    old = read_bytes(path) if (append or sheet is not None) and path.exists() else b""
    if suffix in (".xls", ".ods") or (suffix == ".xlsm" and not old):
        raise Failed(f"cannot write {path}: that format is not supported", "Write an .xlsx file.")
    if suffix in _WORKBOOKS:
        from runner.data.xlsx_writer import workbook_with

        content = workbook_with(path, OutputRows.of(str(path), value), old, sheet, append)
    elif suffix == ".json":
        content = _json(path, _parsed(path, value), old, append)
    else:
        existing = _decode_for_append(path, old)
        content = old + _continuation(existing, _text(path, value, existing))
    check_size(path, len(content), " with what would be written")
    return content


def _decode_for_append(path: Path, old: bytes) -> Decoded:
    """With an encoding that keeps the file's byte order, and writes no second byte order mark."""
    existing = decode(path, old)
    if existing.encoding not in ("utf_16", "utf_32"):
        return existing
    big_endian, little_endian = f"{existing.encoding}_be", f"{existing.encoding}_le"
    is_big_endian = old.startswith("\ufeff".encode(big_endian))
    return Decoded(existing.text, big_endian if is_big_endian else little_endian)


def _text(path: Path, value: object, existing: Decoded) -> str:
    several = isinstance(value, Mapping | list | tuple)
    if path.suffix.lower() in LINES:
        return "".join(f"{dump_json(item)}\n" for item in _items(_parsed(path, value)))
    if several and path.suffix.lower() in (".csv", ".tsv"):
        return delimited_lines(path, OutputRows.of(str(path), value), existing)
    if several or value is None:
        raise Failed(
            f"{path} takes text, not {'a list or a mapping' if several else 'null'}",
            'Name a .csv, .xlsx or .json file, or make text of the value, as with join("\\n").',
        )
    return as_text(value)


def _continuation(existing: Decoded, text: str) -> bytes:
    """`text` on a line of its own, with the file's line ends and encoding."""
    if text and existing.text and not existing.text.endswith(("\n", "\r")):
        text = "\n" + text
    if existing.newline != "\n":
        text = re.sub(r"\r?\n", existing.newline, text)
    return text.encode(existing.encoding)


def _json(path: Path, value: object, old: bytes, append: bool) -> bytes:
    existing = _decode_for_append(path, old)
    if not existing.text.strip():
        return f"{dump_json(_items(value) if append else value, '')}\n".encode()
    data, text = parse_json(path, existing.text), existing.text.rstrip()
    if not isinstance(data, list) or not text.endswith("]"):
        raise Failed(f"cannot append to {path}: it does not hold a JSON list")
    if not _items(value):
        return old
    closing = existing.text[len(text[:-1].rstrip()) :].encode(existing.encoding)
    added = ("," if data else "") + dump_json(_items(value), "")[1:] + "\n"
    added = added.replace("\n", existing.newline)
    return old.removesuffix(closing) + added.encode(existing.encoding)


def _parsed(path: Path, value: object) -> object:
    """Text that is a JSON object or list already, as `tojson` gives, is not quoted again."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(Failed):
            return parse_json(path, value)
    return value


def _items(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]
