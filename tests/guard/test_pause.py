import json
import shlex

import pytest

from runner.base import clock
from runner.guard import pause
from tests.conftest import RECIPE
from tests.human.person import Person

TWO_CLICKS = """
steps:
  - {act: click, target: First}
  - {act: click, target: Second}
finally:
  - {act: click, target: First}
"""


@pytest.fixture
def shop(app):
    app.show("First")
    app.show("Second")
    return app


def test_a_pause_stops_a_run_before_its_next_action(play, shop):
    shop.on["First"] = pause.pause
    result = play(TWO_CLICKS)
    assert (result.exit_code, shop.received) == (4, [("click", "First", "")])
    assert "recipe resume" in str(result.error)


def test_a_pause_during_the_search_for_a_target_stops_that_action(play, shop):
    shop.hide("First")
    shop.wait = lambda _: pause.pause() or shop.show("First")
    assert (play(TWO_CLICKS).exit_code, shop.received) == (4, [])


def test_a_pause_during_an_approval_stops_the_approved_action(play, shop, monkeypatch):
    recipe = "steps: [{act: click, target: First, commit: true, expect: Done}]"
    while_paused = []
    monkeypatch.setattr(
        clock, "sleep", lambda _: while_paused.append(shop.received[:]) or pause.resume()
    )
    shop.on["First"] = lambda: shop.show("Done")
    result = play(recipe, mode="confirm", prompter=Person(lambda _: pause.pause() or "yes"))
    assert (result.status, while_paused, shop.count("First")) == ("passed", [[]], 1)


def test_a_pause_does_not_make_an_action_that_was_sent_uncertain(play, shop):
    shop.on["First"] = lambda: pause.pause() or shop.show("Cookies")
    shop.wait = lambda _: shop.show("Done")
    result = play("""
        apps: {shop: {url: "http://fake.test/", dismiss: [Cookies]}}
        steps: [{act: click, target: First, expect: Done}]""")
    assert (result.status, shop.count("Cookies")) == ("passed", 0)


def test_nothing_starts_during_a_pause(play, app, tmp_path):
    pause.pause()
    result = play("""
        apps: {shop: {url: "http://fake.test/", serve: [touch, served.txt]}}
        steps: [{expect: Anything}]""")
    assert (result.exit_code, app.opened, (tmp_path / "served.txt").exists()) == (4, 0, False)


def test_after_a_resume_the_target_is_found_afresh(play, shop, monkeypatch):
    def meanwhile(_):
        shop.show("Second", id="replaced")
        pause.resume()

    reached, send = [], shop.send
    shop.send = lambda action, at: reached.append(action.element.id) or send(action, at)
    shop.on["First"] = lambda: None if shop.count("Second") else pause.pause()
    monkeypatch.setattr(clock, "sleep", meanwhile)
    assert play(TWO_CLICKS, prompter=Person()).status == "passed"
    assert reached == ["", "replaced", ""]


def test_the_commands_hold_a_run_and_let_it_go_and_both_are_audited(cli, write, tmp_path):
    recipe = write("steps: [{act: write, file: out.txt, value: x}]")
    assert cli("pause").returncode == 0
    waiting = cli.start("run", recipe, "--ask", "web")
    assert any("paused" in line for line in waiting.stderr)
    assert not (tmp_path / "out.txt").exists()
    assert cli("resume").returncode == 0
    assert (waiting.wait(60), (tmp_path / "out.txt").exists()) == (0, True)
    for log in (tmp_path / ".recipe/audit.jsonl", pause.state_folder() / "audit.jsonl"):
        events = [json.loads(line)["event"] for line in log.read_text().splitlines()]
        assert [event for event in events if event in ("pause", "resume")] == ["pause", "resume"]


def test_a_program_that_a_run_started_cannot_resume(play):
    recipe = shlex.join(RECIPE)
    script = f"{recipe} pause; env -u {pause.STARTED_BY_A_RUN} setsid -w {recipe} resume"
    result = play(f"steps: [{{act: run, timeout: 2m, value: [sh, -c, {json.dumps(script)}]}}]")
    assert "cannot lift a pause" in str(result.error)
    assert pause.is_paused()
