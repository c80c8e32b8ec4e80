"""When a golden is compared, written or refused, on an app that is all one colour."""

import shutil
from itertools import cycle

import pytest
from PIL import Image

from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.session.replay import replay
from runner.session.run_file import run_file
from runner.ui.elements import Box, Picture
from tests.evidence.conftest import goldens_of, stored
from tests.support.fake import FakeApp, FakeClock

EXPECT = "{expect: {golden: x}}"
COMMIT = "{act: click, target: Pay, commit: true, expect: {golden: x}}"


class PaintedApp(FakeApp):
    def __init__(self):
        super().__init__()
        self.browser = "chromium 156"
        self.aimed = False
        self.paint("white")
        self.show("Shop", "window")
        self.show("Pay")
        self.on["Pay"] = lambda: self.paint("green")

    def paint(self, *colours):
        self.colours = cycle(colours)

    def picture(self, scope, deadline, *, is_secret=None, still=False):
        image, self.aimed = Image.new("RGB", (8, 8), next(self.colours)), False
        return Picture(lambda: image, Box(0, 0, 8, 8), renderer={"browser": self.browser})

    def prepare(self, action, deadline):
        self.aimed = True

    def send(self, action, deadline):
        assert self.aimed, "a picture may scroll, so none may come between aiming and sending"
        return super().send(action, deadline)


@pytest.fixture
def app(monkeypatch):
    FakeClock(monkeypatch)
    painted = PaintedApp()
    yield painted
    painted.supervisor.close()


@pytest.fixture
def play(app, write):
    def play(step, *colours, name="", **options):
        app.paint(*colours or ["white"])
        head = 'inputs: {name: {}}\napps: {shop: {url: "http://fake.test/"}}\ntimeout: 2s\n'
        return run_file(write(f"{head}steps: [{step}]"), {"name": name}, Options(**options), app)

    return play


def states(result):
    return [each.state for each in goldens_of(result)]


def test_an_update_writes_only_what_has_changed(play):
    assert states(play(EXPECT, update_golden=True)) == ["written"]
    assert states(play(EXPECT, update_golden=True)) == ["matched"]
    (change,) = goldens_of(play(EXPECT, "red", update_golden=True))
    assert (change.state, list(change.pictures)) == ("written", ["expected", "actual", "diff"])
    assert states(play(EXPECT, "red")) == ["matched"]


def test_a_wait_keeps_only_its_last_comparison(play):
    play(EXPECT, update_golden=True)
    late = play(EXPECT, *["red"] * 6, *["white"] * 9, screens="none")
    assert (states(late), list(late.run_dir.glob("screens/*"))) == (["matched"], [])
    never = play(EXPECT, "red", screens="none")
    assert (states(never), len(list(never.run_dir.glob("screens/*")))) == (["differed"], 3)


def test_a_picture_that_keeps_changing_is_neither_written_nor_passed(play, tmp_path):
    result = play("{expect: {golden: x, mask: [Klock]}}", "white", "red", update_golden=True)
    assert "keeps changing" in result.error.message
    assert "matched nothing" in result.error.hints[0]
    assert list(goldens_of(result)[0].pictures) == ["earlier", "actual", "diff"]
    assert stored(tmp_path) == {}
    play(EXPECT, update_golden=True)
    assert play(EXPECT, "white", "red").status == "failed"


def test_no_action_is_sent_without_its_golden(play, app, tmp_path):
    assert play(COMMIT).status == play(COMMIT.replace("commit: true,", "")).status == "failed"
    (tmp_path / "golden").touch()
    assert "cannot write the golden" in play(COMMIT, update_golden=True).error.message
    assert app.received == []


def test_a_commit_writes_and_is_proved_by_what_came_after_it(play, app):
    assert states(play(COMMIT, update_golden=True)) == ["written"]
    assert states(play(EXPECT, "green")) == states(play(COMMIT)) == ["matched"]
    stale = play(COMMIT, "green")
    assert "would prove nothing" in stale.error.message
    assert (app.count("Pay"), states(stale)) == (2, [])


def test_a_commit_that_shows_no_change_writes_no_golden(play, tmp_path):
    assert play(COMMIT, "green", update_golden=True).status == "uncertain"
    assert stored(tmp_path) == {}


@pytest.mark.parametrize(
    "step",
    [
        "{act: click, target: Pay, expect: Paid, fails_if: {golden: x}}",
        "{fail: it held, if: {golden: x}}",
        "{wait_for: {any: [{golden: x}, Pay]}}",
        "{wait_for: {golden: x}, optional: true}",
    ],
)
def test_a_golden_that_decides_a_branch_is_never_written(play, app, tmp_path, step):
    assert "there is no golden" in play(step, update_golden=True).error.message
    assert (stored(tmp_path), app.received) == ({}, [])


def test_a_golden_decides_a_branch(play):
    play(EXPECT, update_golden=True)
    step = "{fail: it held, if: {golden: x}}"
    assert (play(step).status, play(step, "red").status) == ("failed", "passed")


def test_no_golden_is_written_while_the_rest_of_its_condition_fails(play, tmp_path):
    assert play("{expect: {all: [{golden: x}, Paid]}}", update_golden=True).status == "failed"
    assert stored(tmp_path) == {}


@pytest.mark.parametrize("name", ["../up", "a:b", "a\nb", "NUL", "x" * 300, ""])
def test_a_rendered_name_cannot_leave_the_folder_or_break_a_checkout(play, tmp_path, name):
    result = play('{expect: {golden: "{{ name }}"}}', name=name, update_golden=True)
    assert "cannot name a golden" in result.error.message
    assert not (tmp_path / "golden").exists()


def test_a_mismatch_says_when_another_browser_drew_the_golden(play, app):
    play(EXPECT, update_golden=True)
    assert "elsewhere" not in str(play(EXPECT, "red").error)
    app.browser = "chromium 157"
    assert "it was chromium 156, and is chromium 157" in str(play(EXPECT, "red").error)
    assert play(EXPECT).status == "passed"


def test_a_damaged_golden_is_named_and_can_be_made_again(play, tmp_path):
    play(EXPECT, update_golden=True)
    path = tmp_path / "golden/recipe/x.png"
    path.write_bytes(path.read_bytes()[:60])
    assert "x.png is not a whole PNG" in play(EXPECT).error.message
    path.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in play(EXPECT).error.hints[0]
    assert states(play(EXPECT, update_golden=True)) == ["written"]


def test_a_replay_compares_with_the_copy_in_the_recorded_run(play, app, tmp_path):
    def again(result):
        return replay(RecordedRun(result.run_dir), {}, Options(update_golden=True), app)

    play(EXPECT, update_golden=True)
    recorded = play(EXPECT)
    play(EXPECT, "red", update_golden=True)
    assert "does not look like" in again(recorded).error.message
    shutil.rmtree(tmp_path / "golden")
    app.paint("white")
    assert states(again(again(recorded))) == ["matched"]
    assert stored(tmp_path) == {}
