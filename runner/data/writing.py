"""Writing a value to a file, in the format that the file's name asks for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from runner.base.errors import Failed
from runner.data.decoding import check_size, read_bytes
from runner.data.durable_files import append_durably, replace_durably
from runner.data.file_lock import locked
from runner.data.json_files import as_items, dump_json, parse_json, unless_json_text
from runner.data.rows import OutputRows
from runner.data.text_writer import TextWriter, decode_for_append, is_csv_rows
from runner.data.totals import keeps_totals

if TYPE_CHECKING:
    from runner.data.xlsx_writer import SheetWriter

_WORKBOOKS = (".xlsx", ".xlsm")
_MOST_REMEMBERED = 16


@dataclass(frozen=True, slots=True)
class _Request:
    """How a file is to be written."""

    path: Path
    append: bool
    sheet: str | None
    encoding: str | None
    keep_totals: bool


# Writers that need not read their file again, each with the file's version that it knows. A writer
# is taken out while it is in use, so that a failure or another thread never finds it half changed.
_remembered: dict[tuple[_Request, bool], tuple[tuple[int, ...], TextWriter | SheetWriter]] = {}


def write_file(
    path: Path,
    value: object,
    *,
    append: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    totals: str | None = None,
) -> None:
    """All or nothing, and safe beside other processes that write the same file."""
    request = _Request(path, append, sheet, encoding, keeps_totals(str(path), totals))
    with _explained(path):
        _check_request(request)
        with locked(path):
            if path.suffix.lower() == ".json":
                replace_durably(path, _json(request, value))
                return
            writer = _writer(request, value)
            if not isinstance(writer, TextWriter):
                replace_durably(path, writer.workbook_with(OutputRows.of(str(path), value)))
            elif append and path.exists():
                added = writer.addition(value)
                append_durably(path, added)
                writer.take_in(added)
            else:
                replace_durably(path, writer.addition(value))
            _remember(request, value, writer, _version(path))


def check_writable(
    path: Path,
    value: object,
    *,
    append: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    totals: str | None = None,
) -> None:
    """Raises what `write_file` would, as far as can be known, and changes nothing."""
    request = _Request(path, append, sheet, encoding, keeps_totals(str(path), totals))
    with _explained(path):
        _check_request(request)
        if path.suffix.lower() == ".json":
            _json(request, value)
            return
        # Taken first, since with no lock the file may change while it is being read.
        version, writer = _version(path), _writer(request, value)
        if isinstance(writer, TextWriter):
            writer.addition(value)
        else:
            writer.check(OutputRows.of(str(path), value))
        _remember(request, value, writer, version)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise Failed(
            f"cannot write {path}: its encoding has no U+{ord(error.object[error.start]):04X}",
            "Write it as UTF-8. If the file exists, save it as UTF-8 first.",
        ) from error
    except (OSError, ValueError) as error:
        raise Failed(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error


def _check_request(request: _Request) -> None:
    path, suffix = request.path, request.path.suffix.lower()
    _check_place(path)
    if request.sheet is not None and suffix not in (*_WORKBOOKS, ".xls", ".ods"):
        raise Failed(f"{path} is not a workbook, so it has no sheets", "Write an .xlsx file.")
    if suffix in (".xls", ".ods") or (suffix == ".xlsm" and not _builds_on_file(request)):
        raise Failed(f"cannot write {path}: that format is not supported", "Write an .xlsx file.")
    if request.encoding is not None and suffix in _WORKBOOKS:
        raise Failed(f"{path} is a workbook, so it has no encoding", "Leave out encoding.")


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


def _builds_on_file(request: _Request) -> bool:
    return (request.append or request.sheet is not None) and request.path.exists()


def _old_content(request: _Request) -> bytes:
    return read_bytes(request.path) if _builds_on_file(request) else b""


def _writer(request: _Request, value: object) -> TextWriter | SheetWriter:
    path = request.path
    version, known = _remembered.pop((request, is_csv_rows(path, value)), ((), None))
    if known and version == _version(path):
        return known
    old = _old_content(request)
    if isinstance(known, TextWriter) and known.catch_up(old):
        return known
    if path.suffix.lower() not in _WORKBOOKS:
        return TextWriter(path, old, value, request.encoding, request.keep_totals)
    from runner.data.xlsx_writer import open_sheet

    rows = OutputRows.of(str(path), value)
    return open_sheet(
        path, rows, old, request.sheet, append=request.append, keep_totals=request.keep_totals
    )


def _remember(
    request: _Request, value: object, writer: TextWriter | SheetWriter, version: tuple[int, ...]
) -> None:
    if writer.is_reusable:
        _remembered[request, is_csv_rows(request.path, value)] = version, writer
        for oldest in list(_remembered)[:-_MOST_REMEMBERED]:
            _remembered.pop(oldest, None)


def _version(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _json(request: _Request, value: object) -> bytes:
    path, old, value = request.path, _old_content(request), unless_json_text(request.path, value)
    existing, items = decode_for_append(path, old, request.encoding), as_items(value)
    if not existing.text.strip():
        text = dump_json(items if request.append else value, "") + "\n"
        content = text.encode(request.encoding or "utf-8")
    else:
        data, text = parse_json(path, existing.text), existing.text.rstrip()
        if not isinstance(data, list) or not text.endswith("]"):
            raise Failed(f"cannot append to {path}: it does not hold a JSON list")
        if not items:
            return old
        closing = existing.text[len(text[:-1].rstrip()) :].encode(existing.encoding)
        added = ("," if data else "") + dump_json(items, "")[1:] + "\n"
        added = added.replace("\n", existing.newline)
        content = old.removesuffix(closing) + added.encode(existing.encoding)
    check_size(path, len(content), " with what would be written")
    return content
