import sqlite3

import pytest

from runner.base.project import Project
from runner.drivers.driver import NoAnswer
from runner.engine.options import Options
from runner.ledger import open_ledger
from runner.session.run_file import run_file

PAY = """
    inputs: {number: {default: A1}}
    steps:
      - once: pay-{{ number }}
        steps:
          - {act: click, target: Open}
          - {act: click, target: Pay, commit: true, expect: Paid, fails_if: Refused}
          - {act: click, target: Close}
"""


@pytest.fixture(autouse=True)
def _buttons(app):
    for name in ("Open", "Pay", "Close"):
        app.show(name)
    app.on["Pay"] = lambda: app.show("Paid", "status")


@pytest.fixture
def keys(tmp_path):
    def keys():
        ledger = open_ledger(Project(tmp_path))
        states = {entry.key: entry.state for entry in ledger.entries()}
        ledger.close()
        return states

    return keys


def hang():
    raise NoAnswer("the app did not answer")


def test_a_done_key_is_skipped_and_listed(play, app):
    assert play(PAY).skipped == []
    app.hide("Paid")
    second = play(PAY)
    assert (second.status, second.skipped, app.count("Pay")) == ("passed", ["pay-A1"], 1)


def test_a_key_is_done_even_if_a_later_step_of_its_group_fails(play, app, keys):
    app.hide("Close")
    assert play(PAY).status == "failed"
    assert keys() == {"pay-A1": "done"}


def test_a_key_is_released_when_its_commit_was_not_sent(play, app, keys):
    app.hide("Pay")
    assert play(PAY).status == "failed"
    assert keys() == {}


@pytest.mark.parametrize("hanging", ["Open", "Pay"])
def test_an_unknown_outcome_keeps_the_key_and_says_how_to_settle_it(play, app, hanging):
    app.on[hanging] = hang
    first = play(PAY)
    sent = list(app.received)
    second = play(PAY)
    for result in (first, second):
        assert result.status == "uncertain"
        assert "recipe resolve pay-A1 --done" in str(result.error)
    assert app.received == sent


def test_a_commit_that_raised_an_undeclared_dialog_keeps_its_key(play, app, keys):
    app.on["Pay"] = lambda: setattr(app, "dialog", "Thank you")
    result = play(PAY)
    assert (result.status, keys()) == ("failed", {"pay-A1": "taken"})
    assert "Thank you" in result.error.message


def test_a_refusal_left_on_the_screen_does_not_release_a_key(play, app, keys):
    app.show("Refused", "alert")
    app.on["Pay"] = lambda: None
    assert play(PAY).status == "uncertain"
    assert keys() == {"pay-A1": "taken"}


def test_a_second_commit_under_one_key_is_refused(play, app):
    app.on["Pay"] = lambda: app.show(f"Paid {app.count('Pay')}", "status")
    result = play("""
        steps:
          - once: all
            steps:
              - for_each: [1, 2]
                as: n
                steps: [{act: click, target: Pay, commit: true, expect: "Paid {{ n }}"}]
    """)
    assert result.status in ("uncertain", "invalid")
    assert app.count("Pay") <= 1


def test_a_key_with_an_empty_part_is_an_error(play, app):
    result = play(PAY, {"number": " "})
    assert "empty part" in result.error.message
    assert app.received == []


def test_a_secret_in_a_key_stays_out_of_the_ledger(play, app, tmp_path):
    recipe = PAY.replace("{default: A1}", "{secret: true}")
    play(recipe, {"number": "DE89-WXYZ-0044"})
    assert len(play(recipe, {"number": "DE89-WXYZ-0044"}).skipped) == 1
    # Digits alone could match a run's name, which holds the time of day.
    assert b"WXYZ" not in (tmp_path / ".recipe/ledger.sqlite").read_bytes()


def test_a_damaged_ledger_sends_nothing(play, app, tmp_path):
    (tmp_path / ".recipe/ledger.sqlite").write_bytes(b"not a database, " * 100)
    result = play(PAY)
    assert (result.exit_code, app.received) == (5, [])
    assert "restore it" in str(result.error)


def test_a_ledger_from_a_later_version_sends_nothing(play, app, keys, tmp_path):
    keys()
    with sqlite3.connect(tmp_path / ".recipe/ledger.sqlite") as database:
        database.execute("INSERT INTO recipe_format VALUES (99)")
    assert "upgrade" in str(play(PAY).error)
    assert app.received == []


def test_a_trace_that_cannot_be_written_sends_nothing_more(play, app, keys, monkeypatch):
    import os

    def fill_the_disk():
        real = os.write

        def write(file, data):
            if bytes(data).startswith(b'{"event": "intent"'):
                raise OSError(28, "No space left on device")
            return real(file, data)

        monkeypatch.setattr(os, "write", write)

    app.on["Open"] = fill_the_disk
    result = play(PAY)
    assert (result.exit_code, app.count("Pay"), keys()) == (5, 0, {})
    assert "No space left" in result.error.message


def test_ci_is_warned_that_its_ledger_is_fresh(play, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert "RECIPE_LEDGER" in (play(PAY).run_dir / "trace.jsonl").read_text()


def test_a_commit_that_seems_both_done_and_turned_down_keeps_its_key(play, app, keys):
    app.on["Pay"] = lambda: app.show("Paid", "status") or app.show("Refused", "alert")
    assert play(PAY).status == "uncertain"
    assert keys() == {"pay-A1": "taken"}


def test_an_outer_key_is_not_done_when_a_failure_under_it_was_caught(play, keys):
    result = play("""
        steps:
          - once: outer
            steps:
              - {once: inner, act: click, target: Pay, expect: Paid}
              - fail: before the outer key's own commit
              - {act: click, target: Close, commit: true, expect: Closed}
            catch: [{set: {caught: true}}]
    """)
    assert (result.status, keys()) == ("passed", {"inner": "done"})


def test_a_commit_in_finally_does_not_mark_the_work_as_done(play, app, keys):
    play("""
        once: work
        steps:
          - {act: click, target: Missing, commit: true, expect: Booked}
        finally:
          - {act: click, target: Pay, commit: true, expect: Paid}
    """)
    assert (app.count("Pay"), keys()) == (1, {})


def test_a_run_that_passes_with_a_key_still_taken_says_so(play, app):
    app.on["Pay"] = lambda: setattr(app, "dialog", "Thank you")
    result = play(PAY + "        catch: [{set: {caught: true}}]")
    assert result.status == "passed"
    assert "recipe resolve pay-A1 --done" in (result.run_dir / "trace.jsonl").read_text()


def test_a_commit_whose_expect_cannot_be_rendered_is_not_sent(play, app):
    result = play("""
        steps:
          - {set: {number: A1}, if: 1 > 2}
          - act: click
            target: Pay
            commit: true
            expect: {file: book.txt, text: "{{ number }}"}
    """)
    assert (result.status, app.received) == ("failed", [])


def test_a_link_to_a_recipe_uses_that_recipe_s_ledger(play, app, tmp_path, tmp_path_factory):
    play(PAY)
    link = tmp_path_factory.mktemp("elsewhere") / "link.yaml"
    link.symlink_to(tmp_path / "recipe.yaml")
    assert run_file(link, {}, Options(), app).skipped == ["pay-A1"]


def test_a_ledger_that_a_new_work_tree_would_hide_stops_the_run(play, app, tmp_path):
    play(PAY)
    (tmp_path / "office").mkdir()
    for name in (".recipe", "recipe.yaml"):
        (tmp_path / name).rename(tmp_path / "office" / name)
    (tmp_path / ".git").mkdir()
    app.hide("Paid")
    result = run_file(tmp_path / "office/recipe.yaml", {}, Options(), app)
    assert (result.exit_code, app.count("Pay")) == (5, 1)


@pytest.mark.parametrize(("picked", "status"), [("['B']", "passed"), ("['A', 'C']", "failed")])
def test_a_fixed_key_serves_a_loop_that_picks_one_item(app, play, picked, status):
    app.show("Pay")
    app.on["Pay"] = lambda: app.show("Paid", "status")
    recipe = f"""
        steps:
          - for_each: [A, B, C]
            as: ref
            once: march
            steps: [{{act: click, target: Pay, commit: true, expect: Paid, if: "ref in {picked}"}}]
    """
    assert [play(recipe).status for _ in range(2)] == [status, status]
    assert app.count("Pay") == 1
