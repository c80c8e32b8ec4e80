"""The files that a command names. When one is saved with what was entered, that is the proof."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from runner.recorder.recorded_steps import RecordedStep

_log = logging.getLogger(__name__)

_LARGEST_BYTES = 20_000_000
_SHORTEST_PROOF = 4


class SavedFileWatcher:
    def __init__(self, arguments: Iterable[str], folder: Path) -> None:
        """`arguments` are as the recipe has them, and start at `folder`."""
        self._folder = folder
        self._known = {name: self._state(name, None) for name in arguments}

    def saved(self, steps: Sequence[RecordedStep]) -> dict[str, Any] | None:
        """A condition, if a file has gained a text of `steps` since the last call."""
        for name, before in self._known.items():
            now = self._known[name] = self._state(name, before)
            if now is before:
                continue
            # As plain text, a password's template is no proof, and nor is a number respelled.
            texts = (s.value for s in reversed(steps) if s.verb == "fill" and type(s.value) is str)
            for line in (line.strip() for text in texts for line in text.splitlines()):
                if len(line) >= _SHORTEST_PROOF and line in now[1] and line not in before[1]:
                    return {"file": name, "text": {"contains": line}}
        return None

    def _state(self, name: str, known: tuple[object, str] | None) -> tuple[object, str]:
        """What tells that it has changed, and its text."""
        path, stamp, text = Path(os.path.normpath(self._folder / name)), None, ""
        try:
            status = path.stat()
            stamp = status.st_mtime_ns, status.st_size
            if known and known[0] == stamp:
                return known
            if path.is_file() and status.st_size <= _LARGEST_BYTES:
                text = path.read_text("utf-8")
        except (OSError, ValueError):
            _log.debug("an argument of the app is no readable text file", exc_info=True)
        return stamp, text
