from runner.drivers.driver import NoAnswer
from runner.evidence.events import Notice
from runner.evidence.trace import read_trace

PAY = """
    steps:
      - {act: click, target: Open}
      - {act: click, target: Pay, commit: true, expect: Paid}
"""


def departures(result):
    return [event.message for event in read_trace(result.run_dir) if isinstance(event, Notice)]


def paying(app):
    app.show("Open"), app.show("Pay")
    app.on["Open"] = lambda: app.hide("Paid")
    app.on["Pay"] = lambda: app.show("Paid", "status")


def test_a_replay_needs_no_recipe_and_no_data_file(play, app, write, tmp_path):
    app.show("Name", "textbox")
    (tmp_path / "rows.csv").write_text("Name,Sum\nZoë,1\n", encoding="utf-8")
    write(
        """
        inputs: {text: {}}
        steps: [{act: fill, target: Name, value: "{{ text }}"}]
        """,
        "part.yaml",
    )
    first = play(
        """
        inputs: {rate: {type: number}, day: {type: date}}
        steps:
          - {observe: {file: rows.csv}, read: table, as: rows}
          - {use: part.yaml, with: {text: "{{ rows[0].Name }} {{ rate * 2 }} {{ day.year }}"}}
        """,
        {"rate": "1.2340", "day": "2026-03-04"},
    )
    for name in ("rows.csv", "part.yaml", "recipe.yaml"):
        (tmp_path / name).unlink()
    second = play.again(first)
    assert (second.status, departures(second)) == ("passed", [])
    assert app.received == [("fill", "Name", "Zoë 2.4680 2026")] * 2


def test_a_replay_stops_before_a_commit_until_it_is_allowed(play, app):
    paying(app)
    first = play(PAY)
    stopped = play.again(first)
    assert (stopped.status, app.count("Open"), app.count("Pay")) == ("uncertain", 2, 1)
    assert "--allow 2" in str(stopped.error)
    assert play.again(first, allow=[1]).status == "uncertain"
    assert (play.again(first, allow=[2]).status, app.count("Pay")) == ("passed", 2)


def test_a_replay_of_a_replay_inherits_what_was_sent(play, app):
    paying(app)
    stopped = play.again(play(PAY))
    third = play.again(stopped)
    assert (third.status, app.count("Pay")) == ("uncertain", 1)
    allowed = play.again(third, allow=[2])
    assert (allowed.status, app.count("Pay")) == ("passed", 2)
    assert (play.again(allowed, allow=[2]).status, app.count("Pay")) == ("uncertain", 2)


def test_an_unknown_action_is_not_sent_again_when_its_row_has_moved(play, app):
    def hang():
        raise NoAnswer("frozen")

    app.show("a", "link"), app.show("b", "link")
    app.on["b"] = hang
    first = play("""
        steps:
          - {observe: {role: link}, all: true, as: names}
          - for_each: names
            as: name
            steps: [{act: click, target: "{{ name }}"}]
    """)
    app.hide("a")
    assert (play.again(first).status, app.count("b")) == ("uncertain", 1)


def test_a_replay_says_where_it_first_departs(play, app):
    app.show("Total", "textbox", value="10")
    first = play("steps:\n- {observe: Total, as: a}\n- {observe: Total, as: b}")
    app.show("Total", "textbox", value="12")
    [departure] = departures(play.again(first))
    assert "recipe.yaml:4:" in departure
    assert "'12', where the record has '10'" in departure


def test_a_replay_takes_its_secrets_again(play, app, monkeypatch):
    app.show("Password", "textbox", password=True)
    first = play("""
        inputs: {password: {secret: true, env: PASSWORD, default: tr0ub4dor}}
        steps: [{act: fill, target: Password, value: "{{ password }}"}]
    """)
    assert "or set PASSWORD" in str(play.again(first).error)
    monkeypatch.setenv("PASSWORD", "changed: [since]")
    assert play.again(first).status == "passed"
    assert app.received[-1] == ("fill", "Password", "changed: [since]")


def test_a_password_written_in_the_recipe_comes_back_only_from_that_file(play, app, tmp_path):
    app.show("Password", "textbox", password=True)
    first = play("steps: [{act: fill, target: Password, value: tr0ub4dor}]")
    assert "tr0ub4dor" not in (first.run_dir / "trace.jsonl").read_text()
    assert play.again(first).status == "passed"
    assert app.received == [("fill", "Password", "tr0ub4dor")] * 2
    (tmp_path / "recipe.yaml").unlink()
    assert "secret: true" in str(play.again(first).error)


def test_a_commit_is_not_sent_again_from_a_round_that_the_record_skipped(play, app, tmp_path):
    paying(app)
    (tmp_path / "list.txt").write_text("draft INV-1")
    first = play("""
        steps:
          - {act: run, value: [cat, list.txt], as: listed}
          - for_each: listed.split()
            as: item
            steps: [{act: click, target: Pay, commit: true, expect: Paid, if: item != "draft"}]
    """)
    (tmp_path / "list.txt").write_text("INV-1")
    app.hide("Paid")
    assert (play.again(first).status, app.count("Pay")) == ("uncertain", 1)


def test_a_replay_asks_again_for_a_commit_that_was_declined(play, app):
    paying(app)
    first = play(PAY, mode="confirm")
    assert (play.again(first).status, app.count("Pay")) == ("needs_human", 0)
