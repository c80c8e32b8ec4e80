"""`trace.jsonl`: one event on each line, appended as it happens."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import Field, fields
from datetime import date, datetime
from decimal import Decimal
from enum import EnumType
from pathlib import Path
from typing import Any

from runner.base.errors import Invalid, Position, Problem, Unavailable
from runner.base.files import write_atomically
from runner.evidence.events import EVENTS, TRACE_FORMAT, Event, Intent, RunStarted

TRACE_FILE = "trace.jsonl"


class TraceWriter:
    def __init__(self, run_dir: Path) -> None:
        self._path = run_dir / TRACE_FILE
        self._fault: str | None = None
        self._open(os.O_CREAT | os.O_EXCL)

    def __call__(self, event: Event) -> None:
        """Raises at the first fault and for every intent after it, so that nothing more is sent."""
        if self._fault is None:
            try:
                line = _line(event)
                while line:
                    line = line[os.write(self._file, line) :]
                if isinstance(event, Intent) and event.commit:
                    os.fsync(self._file)
                return
            except OSError as error:
                self._fault = error.strerror
        elif not isinstance(event, Intent):
            return
        raise self._unwritable()

    def scrub(self, redact: Callable[[Event], Event]) -> None:
        """The one exception to appending: a text already stored has turned out to be a secret."""
        try:
            if any(redact(event) != event for event in read_trace(self._path.parent)):
                lines = (_line(redact(event)) for event in read_trace(self._path.parent))
                write_atomically(self._path, b"".join(lines))
                self.close()
                self._open(0)
        except OSError as error:
            self._fault = error.strerror
            raise self._unwritable() from error

    def close(self) -> None:
        with suppress(OSError):
            os.close(self._file)

    def _open(self, flags: int) -> None:
        flags |= os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
        self._file = os.open(self._path, flags, 0o600)

    def _unwritable(self) -> Unavailable:
        return Unavailable(
            f"cannot write the trace {self._path}: {self._fault}",
            "no action is sent without a record; free some space, or choose a folder with --out",
        )


def read_trace(run_dir: Path) -> Iterator[Event]:
    """Every whole event, the first of which is RunStarted. A torn last line is passed over."""
    path = run_dir / TRACE_FILE
    try:
        file = path.open("rb")
    except OSError as error:
        raise Invalid(
            f"cannot read {path}: {error.strerror}",
            "name a run's folder, such as .recipe/runs/20261225-101502-7f3a2c",
        ) from error
    whole = 0
    with file:
        for number, line in enumerate(file, 1):
            try:
                event = _event(json.loads(line), path, first=number == 1)
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as cause:
                if line.endswith(b"\n") and any(rest.strip() for rest in file):
                    raise Invalid(f"{path}:{number}: this line of the trace is damaged") from cause
                break
            whole += 1
            yield event
    if not whole:
        raise Invalid(f"{path} holds no run")


def pack(value: Any) -> Any:
    """A variable's value as JSON that `unpack` turns back into the same types."""
    if isinstance(value, Decimal):
        return {"$decimal": str(value)}
    if isinstance(value, date):
        return {"$date": value.isoformat()}
    if isinstance(value, Mapping):
        packed = {str(key): pack(item) for key, item in value.items()}
        return {"$mapping": packed} if _tag(packed) else packed
    if isinstance(value, list | tuple):
        return [pack(item) for item in value]
    return value


def unpack(value: Any) -> Any:
    if isinstance(value, list):
        return [unpack(item) for item in value]
    if not isinstance(value, dict):
        return value
    match _tag(value):
        case "$decimal":
            return Decimal(value["$decimal"])
        case "$date":
            return (datetime if "T" in value["$date"] else date).fromisoformat(value["$date"])
        case "$mapping":
            value = value["$mapping"]
    return {key: unpack(item) for key, item in value.items()}


def _tag(mapping: dict[str, Any]) -> str | None:
    key = next(iter(mapping), "")
    return key if len(mapping) == 1 and key in ("$decimal", "$date", "$mapping") else None


def _plain(record: Any) -> Any:
    if isinstance(record, Event | Problem | Position):
        return {field.name: getattr(record, field.name) for field in fields(record)}
    return str(record)


def _line(event: Event) -> bytes:
    text = json.dumps({"event": event.event, **_plain(event)}, default=_plain, ensure_ascii=False)
    return text.encode(errors="backslashreplace") + b"\n"


def _event(data: dict[str, Any], path: Path, *, first: bool) -> Event:
    if first and data["format"] > TRACE_FORMAT:
        raise Invalid(
            f"{path} has trace format {data['format']}, and this version reads {TRACE_FORMAT}",
            "upgrade recipe-runner to open it",
        )
    kind = EVENTS[data["event"]]
    if first != (kind is RunStarted):
        raise ValueError(data["event"])
    return kind(
        **{
            field.name: _typed(field, data[field.name])
            for field in fields(kind)
            if field.name in data
        }
    )


def _typed(field: Field[Any], value: Any) -> Any:
    if field.name == "at":
        return Position(**value)
    if field.name == "error" and value:
        at = value["at"] and Position(**value["at"])
        return Problem(value["message"], tuple(value["hints"]), at)
    if isinstance(field.type, EnumType):
        return field.type(value)
    if isinstance(value, list) and field.name not in ("value", "answer"):
        return tuple(value)
    return value
