"""A ledger that was lost must never pass for a new one."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

PAY = """
    inputs: {ref: {default: A}}
    once: pay-{{ ref }}
    steps: [{act: click, target: Pay, commit: true, expect: Paid, fails_if: Refused}]
"""


@pytest.fixture
def pay(play, app):
    app.show("Pay")
    app.on["Pay"] = lambda: app.show("Paid", "status")

    def pay(ref="A"):
        app.hide("Paid")
        return play(PAY, {"ref": ref})

    return pay


@pytest.fixture(params=["with a history", "last used by 5eda74a", "and with no audit log"])
def age(request, tmp_path):
    """Takes away what an older project would not have."""

    def age():
        if request.param != "with a history":
            (tmp_path / ".recipe/ledgers.json").unlink()
        if request.param == "and with no audit log":
            (tmp_path / ".recipe/audit.jsonl").unlink()

    return age


def delete_rows(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM recipe_keys")


@pytest.mark.parametrize("name", ["", "kept/keys.sqlite"])
@pytest.mark.parametrize("lose", [lambda p: p.unlink(), lambda p: p.write_bytes(b""), delete_rows])
def test_an_emptied_or_deleted_ledger_stops_every_run(
    pay, app, age, tmp_path, monkeypatch, name, lose
):
    monkeypatch.setenv("RECIPE_LEDGER", name and str(tmp_path / name))
    pay()
    age()
    lose(tmp_path / (name or ".recipe/ledger.sqlite"))
    results = pay(), pay("B")
    assert ([result.exit_code for result in results], app.count("Pay")) == ([5, 5], 1)
    assert "recipe ledger --new" in str(results[0].error)


@pytest.mark.parametrize("mistake", ["forgotten", "from another folder"])
def test_a_ledger_that_is_no_longer_named_stops_the_run(
    pay, app, age, tmp_path, monkeypatch, mistake
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RECIPE_LEDGER", "keys.sqlite")
    pay()
    age()
    (tmp_path / "sub").mkdir()
    with monkeypatch.context() as wrong:
        wrong.delenv("RECIPE_LEDGER") if mistake == "forgotten" else wrong.chdir("sub")
        result = pay()
    assert (result.exit_code, "RECIPE_LEDGER" in str(result.error)) == (5, True)
    assert (pay().skipped, app.count("Pay")) == (["pay-A"], 1)


def test_another_ledger_may_be_named_and_so_may_the_first(pay, app, age, tmp_path, monkeypatch):
    pay()
    age()
    for name in ("one.sqlite", "two.sqlite", ".recipe/ledger.sqlite"):
        monkeypatch.setenv("RECIPE_LEDGER", str(tmp_path / name))
        assert pay().status == "passed"
    monkeypatch.delenv("RECIPE_LEDGER")
    assert (pay().skipped, app.count("Pay")) == (["pay-A"], 3)


def test_a_ledger_whose_keys_were_all_released_is_not_lost(pay, app, age, tmp_path):
    app.on["Pay"] = lambda: app.show("Refused", "alert")
    assert pay().status == "failed"
    age()
    app.hide("Refused")
    assert pay().status == "failed"


def test_an_older_copy_stops_the_run_until_it_is_accepted(pay, app, cli, tmp_path):
    ledger = tmp_path / ".recipe/ledger.sqlite"
    pay("A")
    shutil.copy(ledger, tmp_path / "copy")
    pay("B")
    assert cli("ledger", "--new").returncode == 2
    shutil.copy(tmp_path / "copy", ledger)
    assert 'has lost keys that it held, such as "pay-B"' in pay("B").error.message
    assert cli("ledger", "--new").returncode == 0
    assert (pay("A").skipped, pay("B").status, app.count("Pay")) == (["pay-A"], "passed", 3)


def test_starting_anew_and_reopening_are_on_purpose_and_audited(pay, app, cli, tmp_path):
    pay()
    (tmp_path / ".recipe/ledger.sqlite").unlink()
    assert cli("ledger").returncode == 5
    assert cli("ledger", "--new").returncode == 0
    assert pay().status == "passed"
    assert cli("resolve", "pay-A ", "--reopen").returncode == 0
    assert (pay().skipped, pay().skipped, app.count("Pay")) == ([], ["pay-A"], 3)
    lines = map(json.loads, (tmp_path / ".recipe/audit.jsonl").read_text().splitlines())
    by_people = [(line["event"], line.get("state")) for line in lines if "run" not in line]
    assert by_people == [("new_ledger", None), ("resolve", "reopened")]


def test_require_ledger_starts_none(cli, write, tmp_path):
    command = "run", write("steps: [{set: {a: 1}}]"), "--require-ledger"
    assert cli(*command).returncode == 5
    assert not (tmp_path / ".recipe/ledger.sqlite").exists()
    cli("ledger", "--new")
    assert cli(*command).returncode == 0
