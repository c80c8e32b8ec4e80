"""`--results`: each row's own columns, then how it ended and what it gave."""

import json
import logging
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from runner.base.errors import Failed, Invalid, Status
from runner.batch.jobs import BatchOnlyStatus, Job, JobResult
from runner.data.reading import read_table
from runner.data.values import to_json
from runner.data.writing import check_writable, write_file

_log = logging.getLogger(__name__)

_FORMATS = (".csv", ".tsv", ".xlsx", ".json")
# Each save writes the whole file, so a large batch is saved about this many times.
_SAVES = 200
_UNSAVED = {
    "status": Status.UNCERTAIN.value,
    "error": "it may have run since this file was saved; see recipe ledger",
}


class ResultsFile:
    """The batch may be killed at any time, so a row that has finished never reads `not_run`."""

    def __init__(self, path: Path, jobs: Sequence[Job], outputs: Sequence[str]) -> None:
        if path.suffix.lower() not in _FORMATS:
            raise Invalid(f"--results {path} must end in one of: {', '.join(_FORMATS)}")
        self._path = path
        # The indexes, in order.
        self._unfinished = dict.fromkeys(range(len(jobs)))
        self._saved_as_uncertain: set[int] = set()
        own = list(jobs[0].row) if jobs else []
        self._own = {
            name: f"{name} (input)" if name in ("status", "error") else name for name in own
        }
        taken = {*self._own.values(), "status", "error"}
        self._outputs = {name: f"{name} (output)" if name in taken else name for name in outputs}
        blank = {
            "status": BatchOnlyStatus.NOT_RUN.value,
            "error": "",
            **dict.fromkeys(self._outputs.values(), ""),
        }
        self._rows: list[dict[str, object]] = [
            {**{self._own[name]: cell for name, cell in job.row.items()}, **blank} for job in jobs
        ]
        self._earlier = self._earlier_outputs()
        try:
            check_writable(path, self._rows[:1] or [blank])
        except Failed as error:
            raise Invalid(error.message, *error.hints) from error
        # Until a row ends otherwise, what an earlier run got from it is not thrown away.
        for row in self._rows:
            row |= self._earlier.get(self._identity(row), {})

    def add(self, finished: JobResult) -> None:
        row, result = self._rows[finished.index], finished.result
        row["status"], row["error"] = finished.status, result.error.message if result.error else ""
        for name, column in self._outputs.items():
            value = result.outputs.get(name)
            if value is not None or not finished.skipped:
                row[column] = self._cell(value)
        self._unfinished.pop(finished.index, None)
        if finished.index not in self._saved_as_uncertain:
            self._save_progress()

    def save(self) -> None:
        """The last save, when no more rows will run."""
        write_file(self._path, self._rows)

    def _save_progress(self) -> None:
        """The rows that may finish before the next save are written as uncertain."""
        upcoming = set(islice(self._unfinished, len(self._rows) // _SAVES))
        rows = [row | _UNSAVED if n in upcoming else row for n, row in enumerate(self._rows)]
        try:
            write_file(self._path, rows)
        except Failed:
            # A file that is open in a spreadsheet must not stop the work; the last save reports it.
            _log.debug("the results file was not saved, and will be tried again", exc_info=True)
        else:
            self._saved_as_uncertain = upcoming

    def _cell(self, value: object) -> object:
        if isinstance(value, list | dict) and self._path.suffix.lower() != ".json":
            return json.dumps(to_json(value), ensure_ascii=False)
        return "" if value is None else value

    def _identity(self, row: Mapping[str, object]) -> tuple[object, ...]:
        return tuple(row.get(column) for column in self._own.values())

    def _earlier_outputs(self) -> dict[tuple[object, ...], dict[str, object]]:
        """A resumed batch skips what is done, and so would not learn those rows' outputs again."""
        if not self._outputs or not self._path.exists():
            return {}
        try:
            earlier = read_table(self._path, columns=["status", "error"]).rows
        except Failed:
            _log.debug("the earlier results file cannot be read", exc_info=True)
            return {}
        return {
            self._identity(row): {name: row.get(name, "") for name in self._outputs.values()}
            for row in earlier
        }
