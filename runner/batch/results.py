"""`--results`: each row's own columns, then how it ended and what it gave."""

import json
import logging
import threading
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from itertools import chain, count, islice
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
_STATUSES = {*Status, *BatchOnlyStatus}
_Row = Mapping[str, object]
_UNSAVED = {
    "status": Status.UNCERTAIN.value,
    "error": "it may have run since this file was saved; see recipe ledger",
}


class ResultsFile:
    """The batch may be killed at any time, so a row that has started never reads `not_run`."""

    def __init__(
        self,
        path: Path,
        jobs: Sequence[Job],
        outputs: Sequence[str],
        input_columns: Collection[str] = (),
    ) -> None:
        """`input_columns` identify a row. Any other may have been edited since the last run."""
        if path.suffix.lower() not in _FORMATS:
            raise Invalid(f"--results {path} must end in one of: {', '.join(_FORMATS)}")
        self._path = path
        # The indexes, in order.
        self._unfinished = dict.fromkeys(range(len(jobs)))
        self._running: set[int] = set()
        self._saved_as_uncertain: set[int] = set()
        # Temporal's executor starts rows on a thread of its own.
        self._lock = threading.Lock()
        own = list(jobs[0].row) if jobs else []
        self._own = {
            name: f"{name} (input)" if name in ("status", "error") else name for name in own
        }
        self._identifying = [self._own[name] for name in own if name in input_columns]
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
        self._sheet, earlier = _earlier_results(path)
        try:
            check_writable(path, self._rows[:1] or [blank], sheet=self._sheet)
        except Failed as error:
            raise Invalid(error.message, *error.hints) from error
        self._unmatched = self._take_outputs(earlier)

    def start(self, job: Job) -> None:
        with self._lock:
            self._running.add(job.index)
            if job.index not in self._saved_as_uncertain:
                self._save_progress()

    def add(self, finished: JobResult) -> None:
        with self._lock:
            self._add(finished)

    def _add(self, finished: JobResult) -> None:
        row, result = self._rows[finished.index], finished.result
        row["status"], row["error"] = finished.status, result.error.message if result.error else ""
        if finished.skipped:
            self._take_outputs_by_key(row, result.skipped)
        has_new_outputs = result.status is Status.PASSED and not finished.skipped
        for name, column in self._outputs.items():
            value = result.outputs.get(name)
            if value is not None or has_new_outputs:
                row[column] = self._cell(value)
        self._unfinished.pop(finished.index, None)
        self._running.discard(finished.index)
        if len(self._rows) < _SAVES or finished.index not in self._saved_as_uncertain:
            self._save_progress()

    def save(self) -> None:
        """The last save, when no more rows will run."""
        write_file(self._path, self._rows, sheet=self._sheet)

    def _save_progress(self) -> None:
        """The rows that may start before the next save are written as uncertain."""
        waiting = (index for index in self._unfinished if index not in self._running)
        upcoming = self._running | set(islice(waiting, len(self._rows) // _SAVES))
        rows = [row | _UNSAVED if n in upcoming else row for n, row in enumerate(self._rows)]
        try:
            write_file(self._path, rows, sheet=self._sheet)
        except Failed:
            # A file that is open in a spreadsheet must not stop the work; the last save reports it.
            _log.debug("the results file was not saved, and will be tried again", exc_info=True)
        else:
            self._saved_as_uncertain = upcoming

    def _cell(self, value: object) -> object:
        if isinstance(value, list | dict) and self._path.suffix.lower() != ".json":
            return json.dumps(to_json(value), ensure_ascii=False)
        return "" if value is None else value

    def _take_outputs(self, earlier: Sequence[_Row]) -> list[_Row]:
        """A resumed batch skips what is done, and so would not learn those rows' outputs again.

        Returns the earlier rows that no row of this batch matches.
        """
        unmatched = list(earlier)
        waiting = list(self._rows)
        for columns in (list(self._own.values()), self._identifying):
            by_cells: dict[tuple[str, ...], deque[_Row]] = defaultdict(deque)
            for before in unmatched:
                by_cells[_cells(before, columns)].append(before)
            still_waiting = []
            for row in waiting:
                if columns and (same := by_cells.get(_cells(row, columns))):
                    row |= self._outputs_of(same.popleft())
                else:
                    still_waiting.append(row)
            waiting, unmatched = still_waiting, [r for rows in by_cells.values() for r in rows]
        return unmatched

    def _take_outputs_by_key(self, row: dict[str, object], keys: Sequence[str]) -> None:
        """For a done row whose inputs were edited: the cells that make up its key still agree."""
        if not self._unmatched or any(self._outputs_of(row).values()):
            return
        in_key = [c for c in self._identifying if row[c] and any(str(row[c]) in k for k in keys)]
        same = [each for each in self._unmatched if _cells(each, in_key) == _cells(row, in_key)]
        if in_key and len(same) == 1:
            row |= self._outputs_of(same[0])

    def _outputs_of(self, row: _Row) -> dict[str, object]:
        return {column: row.get(column, "") for column in self._outputs.values()}


def _cells(row: _Row, columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(str(row.get(column, "")) for column in columns)


def _earlier_results(path: Path) -> tuple[str | None, Sequence[_Row]]:
    """The sheet to write, and the rows that it has now. Raises if they are not a run's results."""
    if not path.is_file() or not path.stat().st_size:
        return None, []
    if path.suffix.lower() != ".xlsx":
        rows = _result_rows(path, None)
        if rows is None:
            raise Invalid(
                f"--results would write over {path}, which holds no results of a run",
                "name another file, or remove that one",
            )
        return None, rows
    names = _sheet_names(path)
    for name in names:
        if (rows := _result_rows(path, name)) is not None:
            return name, rows
    taken = {name.casefold() for name in names}
    numbered = (f"Results {number}" for number in count(2))
    return next(n for n in chain(["Results"], numbered) if n.casefold() not in taken), []


def _result_rows(path: Path, sheet: str | None) -> Sequence[_Row] | None:
    try:
        table = read_table(path, sheet=sheet, totals="keep", columns=["status", "error"])
    except Failed:
        _log.debug("%s cannot be read as earlier results", path, exc_info=True)
        return None
    if not table.header:
        return []
    if not {"status", "error"} <= set(table.header):
        return None
    is_ours = not table.rows or any(row["status"] in _STATUSES for row in table.rows)
    return table.rows if is_ours else None


def _sheet_names(path: Path) -> list[str]:
    from openpyxl import load_workbook

    try:
        with closing(load_workbook(path, read_only=True)) as book:
            return list(book.sheetnames)
    except Exception as error:
        raise Invalid(
            f"--results would write over {path}, which cannot be read as a workbook",
            "name another file, or remove that one",
        ) from error
