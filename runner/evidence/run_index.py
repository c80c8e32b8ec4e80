"""The runs in `.recipe/runs/`, read from their traces. Nothing else is stored about them."""

import json
import logging
import math
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from runner.base.project import Project
from runner.evidence.trace import TRACE_FILE

UNFINISHED = "unfinished"
_SETTLED_SECONDS = 10
_log = logging.getLogger(__name__)
_TELLING = tuple(b'{"event": "%s"' % name for name in (b"key", b"golden", b"run_ended"))


@dataclass(frozen=True, slots=True)
class FailurePlace:
    file: str
    line: int
    # The step's title, which may hold the data of one run.
    title: str = field(compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class RunSummary:
    # From `.recipe/runs/`. A batch's rows are folders inside the batch's own.
    folder: str
    # From the project's root.
    recipe: str
    name: str
    started: datetime
    # A run's status, or `unfinished` for one that is still going or was killed.
    status: str
    seconds: float | None
    keys: tuple[str, ...]
    error: str
    failed_at: FailurePlace | None
    has_changed_golden: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class RunFilter:
    """`recipe` and `key` match any part, in any case."""

    recipe: str = ""
    status: str = ""
    key: str = ""
    since: date | None = None
    until: date | None = None

    def admits(self, run: RunSummary) -> bool:
        if self.status and run.status != self.status:
            return False
        if self.recipe and self.recipe.casefold() not in run.recipe.casefold():
            return False
        if self.key and self.key.casefold() not in "\n".join(run.keys).casefold():
            return False
        return (self.since or date.min) <= run.started.date() <= (self.until or date.max)


class RunIndex:
    """Remembers what it has read for as long as it lives, since a run that has ended stays so."""

    def __init__(self, project: Project) -> None:
        self.folder = project.state / "runs"
        self._listing: tuple[object, list[str]] = None, []
        self._ended: dict[str, list[RunSummary]] = {}
        self._by_trace: dict[str, tuple[int, RunSummary | None]] = {}

    def names(self) -> list[str]:
        """The folders of runs and of batches, the newest first."""
        try:
            version = self.folder.stat().st_mtime_ns if _is_settled(self.folder) else object()
            if version != self._listing[0]:
                self._listing = version, _newest_first(self.folder)
        except OSError:
            return []
        return self._listing[1]

    def runs(self, wanted: RunFilter | None = None) -> Iterator[RunSummary]:
        """The newest first. It reads no further than the caller goes."""
        for name in self.names():
            for run in self.runs_in(name):
                if wanted is None or wanted.admits(run):
                    yield run

    def runs_in(self, name: str) -> list[RunSummary]:
        if name in self._ended:
            return self._ended[name]
        folder = self.folder / name
        has_ended = _is_settled(folder / "result.json")
        if (folder / TRACE_FILE).exists():
            paths = [name]
        else:
            rows = [f"{name}/{trace.parent.name}" for trace in folder.glob(f"*/{TRACE_FILE}")]
            paths = sorted(rows, key=lambda row: (len(row), row), reverse=True)
        runs = list(filter(None, map(self._summary, paths)))
        if has_ended and all(run.status != UNFINISHED for run in runs):
            self._ended[name] = runs
        return runs

    def _summary(self, path: str) -> RunSummary | None:
        try:
            size = (self.folder / path / TRACE_FILE).stat().st_size
        except OSError:
            return None
        if path not in self._by_trace or self._by_trace[path][0] != size:
            self._by_trace[path] = size, _read(self.folder, path)
        return self._by_trace[path][1]


def _newest_first(runs: Path) -> list[str]:
    """A name tells the second in which a run began. The rest of it is random."""
    names = sorted(os.listdir(runs), reverse=True)  # noqa: PTH208
    ordered = []
    for _, group in groupby(names, lambda name: name.rpartition("-")[0]):
        of_one_second = list(group)
        if len(of_one_second) > 1:
            of_one_second.sort(key=lambda name: _end_time(runs / name), reverse=True)
        ordered += of_one_second
    return ordered


def _end_time(folder: Path) -> float:
    try:
        return (folder / "result.json").stat().st_mtime
    except OSError:
        return math.inf


def _is_settled(path: Path) -> bool:
    """A file's time is coarse, and `--on-end` adds a run just after a batch's result.json."""
    try:
        return time.time() - path.stat().st_mtime > _SETTLED_SECONDS
    except OSError:
        return False


def _read(runs: Path, path: str) -> RunSummary | None:
    try:
        with (runs / path / TRACE_FILE).open("rb") as file:
            start = json.loads(file.readline())
            return _summarize(path, start, [json.loads(line) for line in _telling_lines(file)])
    except (OSError, ValueError, KeyError, TypeError):
        _log.debug("the trace of %s cannot be read", path, exc_info=True)
        return None


def _telling_lines(lines: Iterable[bytes]) -> Iterator[bytes]:
    """A trace may be long, and few of its lines need parsing. Of the steps, those that failed."""
    last_step = b""
    for line in lines:
        if line.startswith(b'{"event": "step_started"'):
            last_step = line
        elif line.startswith(b'{"event": "step_ended"') and b'"error": {' in line:
            yield last_step
        elif line.startswith(_TELLING) and line.endswith(b"\n"):
            yield line


def _summarize(path: str, start: Mapping[str, Any], events: list[dict[str, Any]]) -> RunSummary:
    end = next((each for each in events if each["event"] == "run_ended"), {})
    error = end.get("error") or {}
    return RunSummary(
        folder=path,
        recipe=start["recipe"].removeprefix(start["project"] + os.sep),
        name=start["name"],
        started=datetime.fromisoformat(start["started"]),
        status=end.get("status", UNFINISHED),
        seconds=end.get("time"),
        keys=tuple(dict.fromkeys(each["key"] for each in events if each["event"] == "key")),
        error=error.get("message", ""),
        failed_at=_place(error["at"], events) if error.get("at") else None,
        has_changed_golden=any(each.get("proposed") for each in events),
    )


def _place(at: Mapping[str, Any], events: list[dict[str, Any]]) -> FailurePlace:
    """By the file's name alone, since a position has the path as it was typed."""
    titles = [each["title"] for each in events if each.get("at") == at]
    title = titles[-1] if titles else at["text"].strip()
    return FailurePlace(PurePath(at["file"]).name, at["line"], title)
