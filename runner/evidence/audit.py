"""`.recipe/audit.jsonl`: who did what kind of thing, and when. Each line hashes the one before."""

import hashlib
import json
import os
import socket
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from runner.data.locking import locked
from runner.errors import Failed, Unavailable
from runner.evidence.events import (
    Answered,
    Asked,
    Event,
    GuardDecided,
    Intent,
    KeyChanged,
    Outcome,
    RunEnded,
    RunStarted,
)
from runner.project import Project, user_name

_TAIL = 8192


class Audit:
    """Listens to one run. It keeps no typed text, pressed keys, element names or whole URLs."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._run = ""
        self._is_approval = False

    def __call__(self, event: Event) -> None:
        if isinstance(event, RunStarted):
            self._run = event.run
        if isinstance(event, Asked):
            self._is_approval = event.kind in ("approval", "takeover")
        if facts := self._facts(event):
            try:
                append(self._project, {"run": self._run, "event": event.event, **facts})
            except Unavailable:
                # What has not happened yet can be refused; what has, must still be wound up.
                if isinstance(event, RunStarted | Intent):
                    raise

    def _facts(self, event: Event) -> dict[str, object] | None:
        match event:
            case RunStarted():
                return {"recipe": Path(event.recipe).name, "mode": event.mode}
            case Intent():
                kept = ("action", "verb", "app", "origin", "commit", "chosen_by")
                return {name: getattr(event, name) for name in kept}
            case Outcome():
                return {"action": event.action, "outcome": event.outcome}
            case GuardDecided():
                return {"verb": event.verb, "rule": event.rule, "state": event.state}
            case Answered():
                return {"route": event.route, "answer": event.answer if self._is_approval else None}
            case KeyChanged():
                return {"state": event.state}
            case RunEnded():
                return {"status": event.status}
        return None


def append(project: Project, facts: Mapping[str, object]) -> None:
    path = project.make_state() / "audit.jsonl"
    entry = {
        "at": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "user": user_name(),
        "host": socket.gethostname(),
        **facts,
    }
    try:
        with locked(path), open(path, "a+b", opener=_owner_only) as file:
            tail = _tail(file)
            last = tail.splitlines()[-1] if tail else b""
            line = json.dumps({**entry, "previous": hashlib.sha256(last).hexdigest()})
            # A line torn by a crash is ended, and stays in the chain as it is.
            start = b"\n" if tail and not tail.endswith(b"\n") else b""
            file.write(start + line.encode() + b"\n")
    except (OSError, Failed) as error:
        raise Unavailable(
            f"cannot write the audit log {path}: {getattr(error, 'strerror', error)}",
            "no action is sent without a record; free some space, or make the file writable",
        ) from None


def _owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _tail(file: BinaryIO) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
    return file.read()
