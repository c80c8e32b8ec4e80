from textwrap import dedent

import pytest

from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.session.replay import replay
from runner.session.run_file import run_file
from tests.support.fake import FakeApp, FakeClock

APP = 'apps: {shop: {url: "http://fake.test/"}}\n'


@pytest.fixture
def app(monkeypatch):
    FakeClock(monkeypatch)
    fake = FakeApp()
    yield fake
    fake.supervisor.close()


@pytest.fixture
def play(app, write):
    """Like `run`, on the fake app. `play.again(result)` replays."""

    def play(text, inputs=None, **options):
        text = dedent(text)
        path = write(text if "apps:" in text else APP + text)
        result = run_file(path, inputs or {}, Options(**options), app)
        assert result.status != "crashed", (result.run_dir / "crash.txt").read_text()
        return result

    def again(result, inputs=None, allow=(), **options):
        return replay(RecordedRun(result.run_dir, allow), inputs or {}, Options(**options), app)

    play.again = again
    return play
