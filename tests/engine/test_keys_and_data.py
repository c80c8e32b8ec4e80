"""One key is one piece of work: no spelling pays it twice, and no other work hides behind it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from textwrap import indent

import pytest

from runner.drivers.driver import NoAnswer

PAY = """
    inputs: {ref: {}, amount: {default: "1"}}
    once: pay-{{ ref }}
    steps:
      - {act: fill, target: Amount, value: "{{ amount }}"}
      - {act: click, target: Pay, commit: true, expect: Paid}
"""
SECRET_PAY = PAY.replace("ref: {}", "ref: {secret: true}")
FILL = '- {act: fill, target: Amount, value: "{{ row.amount }}"}\n'
COMMIT = "- {act: click, target: Pay, commit: true, expect: Paid}\n"
RESET = "- {act: hover, target: Amount}\n"
ROWS = "[{ref: A, to: Acme, amount: 1}, {ref: B, to: Acme, amount: 2}]"


@pytest.fixture(autouse=True)
def _till(app):
    app.show("Amount", "textbox"), app.show("Pay"), app.show("Open")
    app.on["Amount"] = lambda: app.hide("Paid")
    app.on["Pay"] = lambda: app.show("Paid", "status")


def group(head, steps):
    return "-" + indent(f"{head}\nsteps:\n{steps}", "  ")[1:]


def loop(steps, more=""):
    return group(f"for_each: {ROWS}\nas: row\n{more}", steps)


def warnings(result):
    events = map(json.loads, (result.run_dir / "trace.jsonl").read_text().splitlines())
    return [event["message"] for event in events if event["event"] == "notice"]


@pytest.mark.parametrize("recipe", [PAY, SECRET_PAY])
def test_another_spelling_is_skipped_and_a_twin_stops(play, app, recipe):
    refs = ("Müller 1001", " Mu\u0308ller\xa01001\u200b", "MÜLLER 1001.0")
    assert [play(recipe, {"ref": ref}).status for ref in refs] == ["passed", "passed", "uncertain"]
    assert app.count("Pay") == 1


@pytest.mark.parametrize(("answer", "payments"), [("--done", 1), ("--not-done", 2)])
def test_a_twin_is_named_listed_and_settled_once(play, app, cli, answer, payments):
    play(PAY, {"ref": "1.1"})
    error = play(PAY, {"ref": "1.10"}).error
    assert '"pay-1.10" looks like "pay-1.1"' in error.message
    assert f"recipe resolve pay-1.10 {answer}" in str(error)
    assert "pay-1.10" in cli("ledger", "--uncertain").stdout
    assert cli("resolve", "pay-1.10", answer).returncode == 0
    assert {play(PAY, {"ref": ref}).status for ref in ("1.10", "1.1", "1.10")} == {"passed"}
    assert app.count("Pay") == payments


@pytest.mark.parametrize(
    ("stored", "ref"),
    # Release 5eda74a stored these for the secrets "DE89-3704" and "DE89-3704 ".
    [
        ("secret-2bbc0bac1cf8946a75ee149b", "DE89-3704\u200b"),
        ("secret-85f0a681cf45ee0aa2d93ebe", "DE89-3704"),
        ("secret-85f0a681cf45ee0aa2d93ebe", "DE89-3704 "),
    ],
)
def test_a_secret_key_of_format_1_is_found_in_another_spelling(play, app, tmp_path, stored, ref):
    ledger = tmp_path / ".recipe/ledger.sqlite"
    ledger.write_bytes((Path(__file__).parents[1] / "formats/1/ledger.sqlite").read_bytes())
    with closing(sqlite3.connect(ledger)) as database, database:
        database.execute("UPDATE recipe_keys SET key = ? WHERE state = 'done'", [stored])
    assert (play(SECRET_PAY, {"ref": ref}).status, app.count("Pay")) == ("passed", 0)


@pytest.mark.parametrize("inner", ["{{ 7 }}.{{ loop.index0 }}", "7.{{ loop.index0 * 101 }}"])
def test_keys_that_the_recipe_itself_tells_apart_are_no_twins(play, app, inner):
    lines = group(f'repeat: 11\nonce: "order-{inner}"', RESET + COMMIT)
    recipe = "steps:\n" + group("once: order-7", lines)
    assert (play(recipe).status, play(recipe).status, app.count("Pay")) == ("passed", "passed", 11)


def test_other_data_in_a_later_run_is_a_warning(play, app):
    play(PAY, {"ref": "A", "amount": "5"})
    assert warnings(play(PAY, {"ref": "A", "amount": "5 "})) == []
    later = play(PAY, {"ref": "A", "amount": "900"})
    assert (later.status, app.count("Pay")) == ("passed", 1)
    assert "different data: amount" in warnings(later)[0]


@pytest.mark.parametrize("amount", ["{secret: true}", "{}"])
def test_the_ledger_holds_no_digest_of_a_secret(play, app, tmp_path, amount):
    app.show("PIN", "textbox", password=True)
    recipe = PAY.replace('{default: "1"}', amount).replace("target: Amount", "target: PIN")
    assert play(recipe, {"ref": "A", "amount": "okapi-4711"}).status == "passed"
    with closing(sqlite3.connect(tmp_path / ".recipe/ledger.sqlite")) as database:
        assert database.execute("SELECT data, batch_data FROM recipe_keys").fetchall() == [
            ("{}", "{}")
        ]


LEAVES_WORK_OUT = {
    "other data": loop(FILL + COMMIT, "once: pay-{{ row.to }}"),
    "other data, by way of set": loop(
        "- set: {sum: \"{{ row['amount'] }}\"}\n" + FILL.replace("row.amount", "sum") + COMMIT,
        "once: pay-{{ row.to }}",
    ),
    "other data, and a catch": loop(
        group("once: pay-{{ row.to }}", FILL + COMMIT), "catch: [{set: {seen: true}}]"
    ),
    "single braces": loop(RESET + COMMIT, "once: pay-{row}"),
    "a fixed key after the fill": loop(FILL + group("once: pay", COMMIT)),
    "a fixed key in repeat": group("repeat: 2", group("once: next", RESET + COMMIT)),
    "a fixed key and an early exit": loop(
        FILL + COMMIT + "- {break: true, if: row.ref == 'Z'}\n", "once: pay"
    ),
    "a key around the loop": group("once: march", loop(FILL + COMMIT)),
    "a key around a loop that fails": group(
        "once: march", loop("- {fail: no, if: row.ref == 'B'}\n" + FILL + COMMIT)
    ),
    "a key around a loop that goes on": group(
        "once: march",
        loop("- {fail: no, if: row.ref == 'A'}\n" + FILL + COMMIT, "on_error: continue"),
    ),
    "two commits that each might not run": group(
        "once: both", 2 * group("if: 1 < 2", RESET + COMMIT)
    ),
}
MEANT_SO = {
    "a key that rows share": loop(
        group(
            "once: add-{{ row.to }}",
            FILL.replace("row.amount", "row['to'] | upper") + COMMIT,
        )
    ),
    "a counter beside it": "- set: {added: 0}\n"
    + loop(
        RESET + COMMIT + '- set: {added: "{{ added + row.amount | number }}"}\n',
        "once: a-{{ row.to }}",
    ),
    "a step for the first round": loop(group("once: set-up", RESET + COMMIT) + FILL),
    "one alert for many rows": loop(group("once: alert\nif: row.ref != 'Z'", RESET + COMMIT)),
    "a search that stops": loop(
        group("if: row.ref == 'B'", FILL + COMMIT + "- break: true\n"), "once: pay"
    ),
    "a key around a search": group("once: pay", loop(group("if: row.ref == 'A'", FILL + COMMIT))),
    "a wait": group("repeat: 3\nuntil: {that: loop.last}\nonce: pay", RESET + COMMIT),
}


@pytest.mark.parametrize("name", LEAVES_WORK_OUT)
def test_no_run_passes_with_work_left_out(play, app, name):
    first, second = (play("steps:\n" + LEAVES_WORK_OUT[name]) for _ in range(2))
    assert {first.status, second.status} <= {"failed", "uncertain"}
    assert "key" in second.error.message
    assert app.count("Pay") == 1


@pytest.mark.parametrize("name", MEANT_SO)
def test_a_key_that_is_met_again_by_design_passes(play, app, name):
    results = [play("steps:\n" + MEANT_SO[name]) for _ in range(2)]
    assert [(result.error, warnings(result)) for result in results] == [(None, [])] * 2
    assert app.count("Pay") == 1


def test_a_stop_before_the_commit_says_how_to_avoid_it(play, app):
    def hang():
        raise NoAnswer("the app did not answer")

    app.on["Open"] = hang
    recipe = "steps:\n" + group("once: pay", "- {act: click, target: Open}\n" + COMMIT)
    play(recipe)
    told = str(play(recipe).error)
    assert 'the group began with: click button "Open"' in told
    assert "repeatable: true" in told
