"""`log`, `run.today`, `run.now`, and the filters for JSON and paths."""

import json
from datetime import date, datetime

import pytest

from runner.evidence.console import Console
from runner.evidence.trace import TRACE_FILE, read_trace


def test_a_log_line_is_shown_as_text_and_without_secrets(run, capsys):
    result = run(
        """
        inputs: {key: {secret: true}, name: {}}
        steps: [{log: "Paid {{ name }} with {{ key }}"}]
        """,
        {"key": "first half\nsecond half", "name": "<b>A\nB"},
    )
    console = Console()
    for event in read_trace(result.run_dir):
        console(event)
    shown, report = capsys.readouterr().err, (result.run_dir / "report.html").read_text()
    assert shown.splitlines()[1:] == ["  log   Paid <b>A B with «secret key»"]
    assert "Paid &lt;b&gt;A B with «secret key»" in report
    assert "half" not in shown + (result.run_dir / TRACE_FILE).read_text()


def test_the_time_is_the_same_in_every_step_and_used_recipe(run, write, tmp_path):
    write('steps: [{log: x}]\noutputs: {now: "{{ run.now }}"}', "part.yaml")
    result = run(
        """
        steps:
          - {use: part.yaml, as: part}
          - {act: write, file: a.xlsx, value: {Day: "{{ run.today }}", At: "{{ run.now }}"}}
        outputs:
          same: "{{ part.now == run.now and run.now | date == run.today }}"
          later: "{{ (run.now + 1).strftime('%H%M%S') == run.now.strftime('%H%M%S') }}"
          now: "at {{ run.now }}"
        """
    )
    started = next(read_trace(result.run_dir)).started
    assert result.outputs == {"same": True, "later": True, "now": f"at {started}"}


def test_a_chain_of_replays_keeps_the_time_of_the_first_run(play):
    first = play('steps: [{log: x}]\noutputs: {day: "{{ run.today }}", now: "{{ run.now }}"}')
    trace = first.run_dir / TRACE_FILE
    start, *rest = trace.read_text().splitlines(keepends=True)
    # As the first release wrote it, on another day and in another time zone.
    old = json.loads(start) | {"started": "2020-02-29T23:59:59+09:00"}
    old.pop("first_started", None)
    trace.write_text("".join([json.dumps(old) + "\n", *rest]))
    third = play.again(play.again(first))
    assert third.outputs == {
        "day": date(2020, 2, 29),
        "now": datetime.fromisoformat(old["started"]),
    }


def test_a_key_cannot_hold_the_time(run):
    result = run('steps: [{once: "pay-{{ run.now }}", steps: [{log: x}]}]')
    assert "run.now differs in every run" in str(result.error)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("('[0.10, 12345678901234567.89]' | from_json) | sum", "12345678901234567.99"),
        ("'in/a.b.pdf' | basename", "a.b.pdf"),
        ("'in/a.b.pdf' | stem", "a.b"),
        ("'in/sub/' | basename", "sub"),
    ],
)
def test_filters(run, expression, expected):
    result = run(f'steps: [{{log: x}}]\noutputs: {{got: "={{{{ {expression} }}}}"}}')
    assert result.outputs == {"got": f"={expected}"}


@pytest.mark.parametrize(
    ("expression", "message"),
    [("'[1,]' | from_json", "not valid JSON"), ("run.now > run.today", "a time with a day")],
)
def test_mistakes_are_named(run, expression, message):
    assert message in run(f'steps: [{{log: "{{{{ {expression} }}}}"}}]').error.message
