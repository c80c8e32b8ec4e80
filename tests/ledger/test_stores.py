"""What every store promises. Each test runs on SQLite and on PostgreSQL."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Invalid, NeedsHuman, Unavailable
from runner.base.project import Project
from runner.ledger import open_ledger
from runner.ledger.keys import OnceKey
from runner.ledger.location import locate
from runner.ledger.schema import format_of
from tests.ledger.conftest import entry_of

# Waits for a line, opens the ledger, tries each key, prints those it got, and lives on.
TAKER = """
import pathlib, sys
import runner.ledger.postgres
from runner.ledger import open_ledger
from runner.ledger.keys import OnceKey
from runner.base.project import Project
print("ready", flush=True)
input()
ledger = open_ledger(Project(pathlib.Path.cwd()))
print(*(key for key in sys.argv[1:] if ledger.take(OnceKey.of(key), "runs/1") is None), flush=True)
input()
"""
OLD_INSERT = "INSERT INTO recipe_keys VALUES (?, 'done', '0a', 'office', 'runs/0', '2026', '')"
# As format 1 stored a key, and as someone may write the same key later.
OLD_SPELLINGS = {
    "pay- A-1 -eur": "pay-A-1-eur",
    r"pay-B\u200b": "pay-B",
    r"pay-M\xfcller\xa0Ltd\t": "pay-Müller Ltd",
    "pay-Mu\u0308ller": "pay-Müller",
    "pay-C": "pay-C\ufeff ",
    r"CORP\tina": r"CORP\tina",
    r"D:\quotes\x": r"D:\quotes\x ",
}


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

    def takers(count, *keys, spell=lambda number, key: key):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        for number in range(count):
            argv = [sys.executable, "-c", TAKER, *(spell(number, key) for key in keys)]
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
    assert first.take(OnceKey.of("pay-1"), "runs/1") is None
    obstacle = second.take(OnceKey.of("pay-1"), "runs/2").entry
    assert (obstacle.state, obstacle.run_dir) == ("taken", "runs/1")
    assert first.is_running(obstacle)
    assert second.is_running(obstacle)
    first.finish(OnceKey.of("pay-1"), {})
    assert second.take(OnceKey.of("pay-1"), "runs/2").entry.state == "done"


def test_only_its_taker_can_release_or_finish_a_key(connect):
    taker, other = connect(), connect()
    taker.take(OnceKey.of("pay-1"), "runs/1")
    other.take(OnceKey.of("pay-2"), "runs/2")
    other.release(OnceKey.of("pay-1"))
    with pytest.raises(Unavailable, match="no longer holds"):
        other.finish(OnceKey.of("pay-1"), {})
    assert entry_of(other, "pay-1").state == "taken"
    taker.release(OnceKey.of("pay-1"))
    assert other.take(OnceKey.of("pay-1"), "runs/2") is None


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
    while ledger.is_running(entry_of(ledger, "pay-1")):
        assert not deadline.passed
    assert ledger.take(OnceKey.of("pay-1"), "runs/2").entry.state == "taken"
    ledger.resolve("pay-1", done=True, by="accounts")
    ledger.resolve("pay-2", done=False, by="accounts")
    assert [(entry.key, entry.state) for entry in ledger.entries()] == [("pay-1", "done")]
    with pytest.raises(Invalid, match="is done"):
        ledger.resolve("pay-1", done=False, by="accounts")


def test_a_taker_that_has_closed_is_no_longer_running(connect):
    taker, other = connect(), connect()
    taker.take(OnceKey.of("pay-1"), "runs/1")
    taker.close()
    assert not other.is_running(entry_of(other, "pay-1"))


def test_keys_and_notes_stay_text(connect):
    ledger = connect()
    keys = ["a?b", "100%s", "x'); DROP TABLE recipe_keys; --", "Müller 請求", "a\\b"]
    for key in keys:
        assert ledger.take(OnceKey.of(key), "runs/\udcff") is None
        ledger.note_sending(OnceKey.of(key), 'click "Pay\0 \ud83d"', {})
    assert sorted(entry.key for entry in connect().entries()) == sorted(keys)


def test_a_ledger_has_one_identity_which_no_other_has(connect, monkeypatch, tmp_path):
    identity = connect().identity()
    assert connect().identity() == identity
    monkeypatch.setenv("RECIPE_LEDGER", str(tmp_path / "other.sqlite"))
    assert connect().identity() != identity


def test_a_newer_format_is_refused(connect, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("runner.ledger.schema.LEDGER_FORMAT", 99)
        connect()
    with pytest.raises(Unavailable, match="has format 99"):
        connect()


def test_processes_racing_with_twins_get_one_of_each(takers):
    def spell(number, key):
        return [key, key.upper(), f"{key}.0", f"{key}\u200b"][number]

    got = [
        key for _, keys in takers(4, *(f"pay-{n}" for n in range(30)), spell=spell) for key in keys
    ]
    assert sorted(OnceKey.of(key).folded for key in got) == sorted(f"pay-{n}" for n in range(30))


def test_a_twin_that_was_told_apart_stays_so_through_a_release_and_a_reopening(connect):
    ledger, first, second = connect(), OnceKey.of("v1.1"), OnceKey.of("v1.10")
    ledger.take(first, "runs/1")
    ledger.finish(first, {})
    assert ledger.take(second, "runs/2").is_twin
    ledger.resolve("v1.10", done=False, by="accounts")
    assert ledger.take(second, "runs/3") is None
    ledger.release(second)
    assert ledger.take(second, "runs/4") is None
    ledger.finish(second, {})
    ledger.reopen("v1.1", by="accounts")
    assert ledger.take(first, "runs/5") is None
    assert ledger.take(OnceKey.of("v1.100"), "runs/6").is_twin


@pytest.fixture
def format_1():
    """The kept ledger of format 1, with more keys as that release spelled them, in this store."""
    kept = Path(__file__).parents[1] / "formats/1/ledger.sqlite"
    with closing(sqlite3.connect(f"file:{kept}?immutable=1", uri=True)) as source:
        statements = list(source.iterdump())
    with closing(locate(Project(Path.cwd()), create=True).store) as store:
        for statement in statements:
            store.execute(statement)
        store.change(OLD_INSERT, *([key] for key in OLD_SPELLINGS))
        yield store


def test_format_1_is_listed_as_it_is_and_migrates_whole(format_1, connect, tmp_path, monkeypatch):
    monkeypatch.setattr("runner.ledger.postgres.RETURN_SECONDS", 0)
    with closing(open_ledger(Project(tmp_path), create=False)) as reader:
        before = reader.entries()
    assert format_of(format_1) == 1
    ledger = connect()
    assert (ledger.entries(), format_of(format_1)) == (before, 2)
    assert len(before) == 2 + len(OLD_SPELLINGS)
    for stored, typed in OLD_SPELLINGS.items():
        obstacle = ledger.take(OnceKey.of(typed), "runs/2")
        assert (obstacle.entry.key, obstacle.is_twin) == (stored, False)
    assert ledger.take(OnceKey.of("PAY-inv-1"), "runs/2").is_twin
    ledger.resolve("pay-INV-2", done=False, by="accounts")
    assert ledger.take(OnceKey.of("pay-INV-2"), "runs/2") is None


def test_a_runner_of_format_1_that_is_still_running_takes_no_more_keys(format_1, connect):
    connect()
    with pytest.raises(Unavailable):
        format_1.change(OLD_INSERT, ["pay-late"])


def test_no_look_up_reads_the_whole_of_a_large_ledger(format_1, connect, monkeypatch):
    format_1.change(OLD_INSERT, *([f"bulk-{number}"] for number in range(3000)))
    ledger, asked = connect(), []
    format_1.execute("ANALYZE")
    store, execute = type(format_1), type(format_1).execute
    with monkeypatch.context() as spy:
        spy.setattr(store, "execute", lambda *call: asked.append(call[1:]) or execute(*call))
        ledger.has_old_secret_keys()
        ledger.check(OnceKey.of("BULK-7"), "runs/1", ["a", "b"])
        ledger.take(OnceKey.of("new"), "runs/1")
    explain = "EXPLAIN" if "Postgres" in store.__name__ else "EXPLAIN QUERY PLAN"
    queries = [call for call in asked if "FROM recipe_keys" in call[0]]
    assert len(queries) >= 3
    for sql, *values in queries:
        assert not re.search("SCAN|Seq Scan", str(format_1.execute(f"{explain} {sql}", *values)))
