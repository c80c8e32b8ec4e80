"""What a run leaves in its folder, also when a part of it cannot be written."""

import pytest

from runner.evidence.events import Notice
from runner.evidence.trace import read_trace

FILES = {"result.json", "report.html"}


@pytest.mark.parametrize("blocked", sorted(FILES))
def test_a_file_that_cannot_be_written_is_a_warning_and_the_rest_is_written(
    cli, write, tmp_path, blocked
):
    (tmp_path / "out" / blocked).mkdir(parents=True)
    done = cli("run", write("steps: [{set: {a: b}}]"), "--out", "out")
    assert done.returncode == 0
    assert f"{blocked} could not be written: Is a directory" in done.stderr
    (other,) = FILES - {blocked}
    assert "passed" in (tmp_path / "out" / other).read_text().lower()
    events = list(read_trace(tmp_path / "out"))
    assert any(isinstance(event, Notice) and blocked in event.message for event in events)


def test_the_debug_log_has_timings_and_causes_and_no_secret(app, play):
    app.show("PIN", "textbox", password=True)
    recipe = """
        inputs: {token: {secret: true}}
        steps:
          - steps: [{observe: {file: "okapi-4711-{{ token }}.csv"}, as: text}]
            catch: [{act: fill, target: PIN, value: okapi-4711}]
    """
    result = play(recipe, {"token": "zebra-0815"})
    log = (result.run_dir / "debug.log").read_text()
    assert result.status == "passed"
    assert "step 1/catch1 (act) took" in log
    assert "FileNotFoundError" in log
    assert "zebra-0815" not in log
    assert "okapi-4711" not in log
