"""What every store promises. Each test runs on SQLite and on PostgreSQL."""

import subprocess
import sys

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Invalid, NeedsHuman, Unavailable

# Waits for a line, opens the ledger, tries each key, prints those it got, and lives on.
TAKER = """
import pathlib, sys
import runner.ledger.postgres
from runner.ledger import open_ledger
from runner.base.project import Project
print("ready", flush=True)
input()
ledger = open_ledger(Project(pathlib.Path.cwd()))
print(*(key for key in sys.argv[1:] if ledger.take(key, "runs/1") is None), flush=True)
input()
"""


@pytest.fixture(autouse=True, params=["sqlite", "postgres"])
def _store(request, monkeypatch, tmp_path):
    if request.param == "postgres":
        request.getfixturevalue("database")
    else:
        monkeypatch.setenv("RECIPE_LEDGER", str(tmp_path / "shared" / "keys.sqlite"))


@pytest.fixture
def takers(tmp_path):
    """Lets processes loose on the keys at one moment. Returns each with the keys that it got."""
    processes = []

    def takers(count, *keys):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        for _ in range(count):
            argv = [sys.executable, "-c", TAKER, *keys]
            processes.append(subprocess.Popen(argv, cwd=tmp_path, **pipes))
        for process in processes:
            assert process.stdout.readline() == "ready\n"
        for process in processes:
            print(file=process.stdin, flush=True)
        lines = [process.stdout.readline() for process in processes]
        assert all(lines), "a taker broke"
        return list(zip(processes, map(str.split, lines), strict=True))

    yield takers
    for process in processes:
        process.kill()
        process.communicate()


def test_a_key_is_taken_then_done_for_everyone(connect):
    first, second = connect(), connect()
    assert first.take("pay-1", "runs/1") is None
    obstacle = second.take("pay-1", "runs/2")
    assert (obstacle.state, obstacle.run_dir) == ("taken", "runs/1")
    assert first.is_running(obstacle)
    assert second.is_running(obstacle)
    first.finish("pay-1")
    assert second.take("pay-1", "runs/2").state == "done"


def test_only_its_taker_can_release_or_finish_a_key(connect):
    taker, other = connect(), connect()
    taker.take("pay-1", "runs/1")
    other.take("pay-2", "runs/2")
    other.release("pay-1")
    with pytest.raises(Unavailable, match="no longer holds"):
        other.finish("pay-1")
    assert other.look_up("pay-1").state == "taken"
    taker.release("pay-1")
    assert other.take("pay-1", "runs/2") is None


def test_processes_racing_on_a_new_ledger_get_each_key_once(takers):
    keys = [f"pay-{number:02}" for number in range(20)]
    assert sorted(key for _, got in takers(6, *keys) for key in got) == keys


def test_a_key_is_resolved_only_when_its_taker_is_dead(takers, connect):
    [(process, _)] = takers(1, "pay-1", "pay-2")
    ledger = connect()
    for done in (True, False):
        with pytest.raises(NeedsHuman, match="still alive"):
            ledger.resolve("pay-1", done=done, by="accounts")
    process.kill()
    process.wait()
    deadline = Deadline.after(30)
    while ledger.is_running(ledger.look_up("pay-1")):
        assert not deadline.passed
    assert ledger.take("pay-1", "runs/2").state == "taken"
    ledger.resolve("pay-1", done=True, by="accounts")
    ledger.resolve("pay-2", done=False, by="accounts")
    assert [(entry.key, entry.state) for entry in ledger.entries()] == [("pay-1", "done")]
    with pytest.raises(Invalid, match="is done"):
        ledger.resolve("pay-1", done=False, by="accounts")


def test_a_taker_that_has_closed_is_no_longer_running(connect):
    taker, other = connect(), connect()
    taker.take("pay-1", "runs/1")
    taker.close()
    assert not other.is_running(other.look_up("pay-1"))


def test_keys_and_notes_stay_text(connect):
    ledger = connect()
    keys = ["a?b", "100%s", "x'); DROP TABLE recipe_keys; --", "Müller 請求", "pay", "PAY", "pay "]
    for key in keys:
        assert ledger.take(key, "runs/\udcff") is None
        ledger.note_sending(key, 'click "Pay\0 \ud83d"')
    assert sorted(entry.key for entry in connect().entries()) == sorted(keys)


def test_a_ledger_has_one_identity_which_no_other_has(connect, monkeypatch, tmp_path):
    identity = connect().identity()
    assert connect().identity() == identity
    monkeypatch.setenv("RECIPE_LEDGER", str(tmp_path / "other.sqlite"))
    assert connect().identity() != identity


def test_a_newer_format_is_refused(connect, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("runner.ledger.ledger.LEDGER_FORMAT", 99)
        connect()
    with pytest.raises(Unavailable, match="has format 99"):
        connect()
