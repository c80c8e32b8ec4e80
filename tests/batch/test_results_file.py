"""What the results file says if the batch is killed, which may be after any row."""

import csv
import itertools
from pathlib import Path

import pytest

from runner.base import clock
from runner.base.errors import Status
from runner.batch.jobs import Job, JobResult
from runner.batch.results import ResultsFile
from runner.evidence.result import Result


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


def results_file(path, rows):
    jobs = [
        Job(index=n, label="", recipe=Path(), given={}, row={"n": str(n)}, out=Path())
        for n in range(rows)
    ]
    return ResultsFile(path, jobs, [])


def passed(index):
    return JobResult(index=index, result=Result(status=Status.PASSED), seconds=0)


def statuses(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["status"] for row in csv.DictReader(file)]


def test_each_row_is_saved_at_once_on_a_slow_machine(path, monkeypatch):
    monkeypatch.setattr(clock, "now", itertools.count().__next__)
    results = results_file(path, 3)
    results.add(passed(0))
    results.add(passed(1))
    assert statuses(path) == ["passed", "passed", "not_run"]


def test_a_large_file_is_saved_less_often_and_no_finished_row_reads_not_run(path):
    results, versions = results_file(path, 2000), set()
    order = [1, 0, 40, *range(2, 30)]
    for count, index in enumerate(order, 1):
        results.add(passed(index))
        versions.add(saved := tuple(statuses(path)))
        assert {saved[done] for done in order[:count]} <= {"passed", "uncertain"}
    assert len(versions) < len(order) / 4
    results.save()
    assert statuses(path) == ["passed" if n in order else "not_run" for n in range(2000)]
