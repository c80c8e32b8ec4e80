"""A look at an app takes time, and a person goes on working while it is taken."""

from contextlib import closing

import pytest

from runner.authoring.recipe_writer import RecipeDraft
from runner.base.bundled import bundled
from runner.display.x11 import XSession
from runner.drivers.desktop.boxes import point_in
from runner.recorder.step_builder import StepBuilder
from runner.session.hosts import DriverHosts
from runner.ui.app_configs import DesktopConfig
from runner.ui.elements import Box
from runner.ui.keys import parse_chord
from runner.ui.targets import Target
from tests.recorder.test_record import patience
from tests.support.waiting import eventually

PAYEE = "Marigold Catering"


class Recording:
    """Of HomeBank's entry form. The recorder goes on only when the test lets it."""

    def __init__(self, driver, x, folder):
        self.driver, self.x = driver, x
        self.click(role="button", name="Add")
        self.find(label="Memo")
        self._draft = RecipeDraft(apps={"homebank": {"launch": ["homebank"]}})
        self._builder = StepBuilder(self._draft, folder, lambda line: None)
        self._recorder = driver.watch()

    def find(self, **target):
        wanted = Target.from_data(target)
        return eventually(lambda: self.driver.find(wanted, patience()).elements)[-1]

    def click(self, **target):
        self.x.pointer.click(*point_in(self.find(**target).box, (0.3, 0.5)), patience())

    def type(self, text):
        self.x.keyboard.type(text, patience())

    def press(self, *keys):
        for key in keys:
            self.x.keyboard.press(parse_chord(key), patience())

    def choose_payee(self, start):
        """The recorder's last look shows the list of suggestions, before the click in it."""
        self.click(label="Payee")
        self.type(start)
        windows = self.driver._process.windows
        [popup] = eventually(lambda: [w for w in windows(patience(), popups=True) if w.popup])
        self.look()
        self.x.pointer.click(*point_in(Box(*popup.box), None), patience())
        eventually(lambda: self.find(label="Payee").value == PAYEE)

    def look(self, meanwhile=lambda: None):
        """Go on until the recorder has taken a look. `meanwhile` comes too late to be in it."""
        take, looks = self.driver.snapshot, []

        def overtaken(*arguments, **options):
            looks.append(take(*arguments, **options))
            meanwhile()
            return looks[-1]

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(self.driver, "snapshot", overtaken)
            eventually(lambda: self._note(self._recorder.events()) or looks)

    def steps(self):
        self._note(self._recorder.last_events())
        self._builder.finish()
        return self._draft.steps

    def close(self):
        self._recorder.close()

    def _note(self, events):
        for event in events:
            self._builder.note(event)


@pytest.fixture
def recording(tmp_path):
    books = (bundled("recipes") / "data" / "empty-books.xhb").read_text()
    payee = f'<pay key="1" name="{PAYEE}"/>'
    (tmp_path / "books.xhb").write_text(books.replace("</homebank>", f"{payee}</homebank>"))
    app = DesktopConfig(name="homebank", folder=tmp_path, launch=("homebank", "books.xhb"))
    with (
        DriverHosts() as hosts,
        closing(hosts.open(app, patience())) as driver,
        XSession(hosts.desktop.desktop(patience())) as x,
        closing(Recording(driver, x, tmp_path)) as recording,
    ):
        yield recording


def test_a_look_from_halfway_through_the_typing_does_not_shorten_the_value(recording):
    recording.click(label="Memo")
    recording.type("INV-10")
    recording.look(meanwhile=lambda: recording.type("56"))
    recording.click(label="Payee")
    eventually(lambda: recording.find(label="Memo").value == "INV-1056")
    assert recording.steps() == [{"act": "fill", "target": "Memo", "value": "INV-1056"}]


@pytest.mark.parametrize(
    ("read", "unread"),
    [("-86.4", "0"), ("-86", "."), ("0.00", "5")],
    ids=["a key that the default has", "a key that is no digit", "the default is its start"],
)
def test_the_default_of_a_form_that_was_reset_is_not_taken_for_the_value(recording, read, unread):
    recording.click(label="Amount")
    recording.press("Ctrl+A")
    recording.type(read)
    recording.look()
    recording.type(unread)
    recording.click(role="button", name="Add")
    eventually(lambda: recording.find(label="Amount").value == "0.00")
    assert recording.steps()[0] == {"act": "fill", "target": "Amount", "value": read + unread}


def test_the_same_value_typed_over_a_selection_is_not_doubled(recording):
    recording.click(label="Memo")
    recording.type("rent")
    recording.look()
    recording.click(label="Amount")
    recording.click(label="Memo")
    recording.press("End", "Shift+Home")
    recording.type("rent")
    recording.click(label="Amount")
    eventually(lambda: recording.find(label="Memo").value == "rent")
    assert recording.steps() == [{"act": "fill", "target": "Memo", "value": "rent"}]


def test_a_suggestion_is_kept_when_the_next_click_comes_before_the_next_look(recording):
    recording.choose_payee("Mari")
    recording.click(label="Memo")
    assert recording.steps() == [{"act": "fill", "target": "Payee", "value": PAYEE}]


def test_a_suggestion_that_the_app_has_cleared_before_it_is_read_leaves_a_fail_step(recording):
    recording.choose_payee("Mari")
    recording.click(role="button", name="Add")
    eventually(lambda: not recording.find(label="Payee").value)
    lost = "not recorded: a choice that had gone before it was read; write that step here"
    assert recording.steps()[1] == {"fail": lost}
