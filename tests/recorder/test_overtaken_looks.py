"""A look at an app takes time, and a person goes on working while it is taken."""

import json
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from runner.authoring.recipe_writer import RecipeDraft
from runner.base.bundled import bundled
from runner.display.x11 import XSession, input_monitor
from runner.drivers.desktop.boxes import point_in
from runner.recorder.step_builder import StepBuilder
from runner.session.hosts import DriverHosts
from runner.ui.app_configs import DesktopConfig
from runner.ui.elements import Box
from runner.ui.keys import parse_chord
from runner.ui.targets import Target
from tests.conformance.order_form import OrderForm, toolkit_python
from tests.recorder.test_record import patience
from tests.support.waiting import eventually

PAYEE = "Marigold Catering"
SPEEDS = ("Post", "Courier", "Van")
LOST_CHOICE = {
    "fail": "not recorded: a choice that had gone before it was read; write that step here"
}


class Recording:
    """The recorder goes on only when the test lets it."""

    def __init__(self, driver, x, folder):
        self.driver, self.x = driver, x
        self._draft = RecipeDraft(apps={"app": {"launch": ["app"]}})
        self._builder = StepBuilder(self._draft, folder, lambda line: None)

    def start(self):
        self._recorder = self.driver.watch()
        return closing(self._recorder)

    def find(self, **target):
        wanted = Target.from_data(target)
        return eventually(lambda: self.driver.find(wanted, patience()).elements)[-1]

    def click(self, **target):
        self.x.pointer.click(*point_in(self.find(**target).box, (0.3, 0.5)), patience())

    def enter(self, label):
        self.click(label=label)
        eventually(lambda: self.find(label=label).focused)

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

    @contextmanager
    def heard(self):
        """Wait until the recorder has heard one more input, which it may do after the app."""
        recorder = self._recorder

        def count():
            recorder._inputs += recorder._monitor.heard()
            return sum(event.kind in ("key", "release", "wheel") for event in recorder._inputs)

        before = count()
        yield
        eventually(lambda: count() > before)

    def look(self, meanwhile=lambda: None, first=lambda: None):
        """Go on until the recorder has taken a look.

        Both things happen once it has begun: `first` in time to be in it, `meanwhile` too late.
        """
        take, looks = self.driver.snapshot, []

        def overtaken(*arguments, **options):
            first()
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

    def _note(self, events):
        for event in events:
            self._builder.note(event)


@contextmanager
def opened(launch, folder):
    app = DesktopConfig(name="app", folder=folder, launch=tuple(launch))
    with (
        DriverHosts() as hosts,
        closing(hosts.open(app, patience())) as driver,
        XSession(hosts.desktop.desktop(patience())) as x,
    ):
        yield Recording(driver, x, folder)


@pytest.fixture
def recording(tmp_path):
    """Of HomeBank's entry form."""
    books = (bundled("recipes") / "data" / "empty-books.xhb").read_text()
    payee = f'<pay key="1" name="{PAYEE}"/>'
    (tmp_path / "books.xhb").write_text(books.replace("</homebank>", f"{payee}</homebank>"))
    with opened(["homebank", "books.xhb"], tmp_path) as recording:
        recording.click(role="button", name="Add")
        recording.find(label="Memo")
        with recording.start():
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


def test_a_click_that_is_heard_late_still_counts_against_the_reading(recording, monkeypatch):
    recording.click(label="Amount")
    recording.press("Ctrl+A")
    recording.type("-86.4")
    recording.look()
    with recording.heard():
        recording.type("0")
    read_input = input_monitor.read_input

    def as_on_a_busy_machine(*arguments):
        time.sleep(1)
        return read_input(*arguments)

    monkeypatch.setattr(input_monitor, "read_input", as_on_a_busy_machine)
    recording.click(role="button", name="Add")
    eventually(lambda: recording.find(label="Amount").value == "0.00")
    recording.look()
    assert recording.steps()[0] == {"act": "fill", "target": "Amount", "value": "-86.40"}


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
    assert recording.steps()[1] == LOST_CHOICE


def test_text_typed_into_a_dialog_is_kept_when_it_closes_before_the_next_look(tmp_path):
    form = OrderForm("gtk3", tmp_path)
    with opened(json.loads(form.app)["launch"], tmp_path) as recording, recording.start():
        recording.click(label="Customer")
        recording.type("Acme")
        recording.click(role="button", name="Delete...")
        recording.find(label="Reason")
        recording.look()
        recording.enter("Reason")
        recording.look()
        recording.type("twice")
        recording.click(role="button", name="Save", within={"role": "dialog"})
        eventually(lambda: form.received("dialog"))
        assert {"act": "fill", "target": "Reason", "value": "twice"} in recording.steps()


@pytest.mark.parametrize("looks", [False, True], ids=["no look after the click", "a look"])
@pytest.mark.parametrize("earlier", ["", "A"], ids=["the first keys", "later keys"])
def test_text_for_a_dialog_that_came_by_itself_is_not_given_to_the_clicked_field(
    tmp_path, looks, earlier
):
    form = OrderForm("gtk3", tmp_path)
    with opened(json.loads(form.app)["launch"], tmp_path) as recording, recording.start():
        recording.click(label="Code")
        recording.type(earlier)
        recording.enter("Customer")
        if looks:
            recording.look()
        button = recording.find(role="button", name="Delete...")
        recording.driver._process.ask("invoke", patience(), handle=button.handle, index=0)
        eventually(lambda: recording.find(label="Reason").focused)
        recording.type("not a customer")
        recording.click(role="button", name="Save", within={"role": "dialog"})
        assert eventually(lambda: form.received("dialog")) == ["not a customer"]
        assert "not a customer" not in str(recording.steps())


@pytest.fixture
def recipients(tmp_path, request):
    """Of a form whose list of speeds has just got the keyboard."""
    app, log = Path(__file__).parents[1] / "drivers/desktop/apps/recipients.py", tmp_path / "sent"
    flag = getattr(request, "param", "--once")
    with opened([toolkit_python(), str(app), str(log), flag], tmp_path) as recording:
        recording.enter("To")
        with recording.start():
            with recording.heard():
                recording.press("Tab")
            eventually(lambda: recording.find(label="Speed").focused)
            yield recording


def choose_courier(recording, key):
    with recording.heard():
        recording.press(key)
    eventually(lambda: recording.find(label="Speed").value == "Courier")


def choose_by_mouse(recording, speed):
    """The recorder's last look shows the open list, before the click in it."""
    with recording.heard():
        recording.click(label="Speed")
    windows = recording.driver._process.windows
    [popup] = eventually(lambda: [w for w in windows(patience(), popups=True) if w.popup])
    recording.look()
    row = (SPEEDS.index(speed) + 0.5) / len(SPEEDS)
    with recording.heard():
        recording.x.pointer.click(*point_in(Box(*popup.box), (0.6, row)), patience())
    eventually(lambda: recording.find(label="Speed").value == speed)


def turn_wheel(recording, direction, value, label="Speed"):
    middle = point_in(recording.find(label=label).box, None)
    with recording.heard():
        recording.x.pointer.wheel(*middle, direction, 1, patience())
    eventually(lambda: recording.find(label=label).value == value)


def send(recording, by):
    with recording.heard():
        if by == "key":
            recording.press("Enter")
        else:
            recording.click(role="button", name="Send")
    recording.find(role="button", name="Sent")


@pytest.mark.parametrize("key", ["ArrowDown", "c"])
@pytest.mark.parametrize("when", ["first", "meanwhile"])
def test_a_choice_by_key_during_a_look_is_kept(recipients, key, when):
    recipients.look(**{when: lambda: choose_courier(recipients, key)})
    assert recipients.steps()[0] == {"act": "select", "target": "Speed", "value": "Courier"}


@pytest.mark.parametrize("by", ["key", "click"])
@pytest.mark.parametrize("when", ["before any look", "during a look", "after a look"])
def test_a_choice_by_key_that_has_gone_before_it_is_read_is_not_left_out(recipients, when, by):
    if when == "during a look":
        recipients.look(meanwhile=lambda: choose_courier(recipients, "ArrowDown"))
    else:
        if when == "after a look":
            recipients.look()
        choose_courier(recipients, "ArrowDown")
    send(recipients, by)
    steps = recipients.steps()
    # A key is a step as it stands if the recorder never saw what had the keyboard.
    keys = [key for step in steps if step.get("act") == "press" for key in step["value"]]
    assert LOST_CHOICE in steps or keys[:2] == ["Tab", "ArrowDown"]


@pytest.mark.parametrize("by", ["key", "click"])
def test_a_choice_during_one_look_that_has_gone_by_the_next_leaves_a_fail_step(recipients, by):
    recipients.look(meanwhile=lambda: choose_courier(recipients, "ArrowDown"))
    recipients.look(first=lambda: send(recipients, by))
    assert LOST_CHOICE in recipients.steps()


@pytest.mark.parametrize("by", ["key", "click"])
@pytest.mark.parametrize("recipients", ["--reset"], indirect=True)
def test_a_choice_by_key_that_a_look_has_shown_outlasts_the_reset_of_its_form(recipients, by):
    recipients.look(first=lambda: choose_courier(recipients, "ArrowDown"))
    recipients.look()
    send(recipients, by)
    assert recipients.steps()[0] == {"act": "select", "target": "Speed", "value": "Courier"}


@pytest.mark.parametrize("by", ["key", "click"])
@pytest.mark.parametrize("chosen_by", ["key", "mouse"])
@pytest.mark.parametrize("recipients", ["--reset"], indirect=True)
def test_a_choice_that_was_reset_before_it_was_read_leaves_a_fail_step(recipients, chosen_by, by):
    recipients.look()
    if chosen_by == "key":
        choose_courier(recipients, "ArrowDown")
    else:
        choose_by_mouse(recipients, "Courier")
    send(recipients, by)
    assert LOST_CHOICE in recipients.steps()


@pytest.mark.parametrize("by", ["key", "click"])
@pytest.mark.parametrize(
    ("recipients", "looks"),
    [("--reset", True), ("--keep", True), ("--keep", False)],
    indirect=["recipients"],
)
def test_a_second_choice_by_mouse_is_kept_and_so_is_the_sending(recipients, looks, by):
    recipients.look(first=lambda: choose_courier(recipients, "ArrowDown"))
    recipients.look()
    choose_by_mouse(recipients, "Van")
    if looks:
        recipients.look()
    send(recipients, by)
    choice, sending = recipients.steps()
    assert choice == {"act": "select", "target": "Speed", "value": "Van"}
    assert sending["act"] == ("press" if by == "key" else "click")


@pytest.mark.parametrize("by", ["key", "click"])
@pytest.mark.parametrize("turns", [["Courier"], ["Courier", "Van"]], ids=["first", "second"])
@pytest.mark.parametrize("recipients", ["--reset", "--once"], indirect=True)
def test_a_choice_by_wheel_that_has_gone_before_it_is_read_leaves_a_fail_step(
    recipients, turns, by
):
    for speed in turns:
        recipients.look()
        turn_wheel(recipients, "down", speed)
    send(recipients, by)
    steps = recipients.steps()
    assert steps.count(LOST_CHOICE) == 1
    assert "Post" not in str(steps)


@pytest.mark.parametrize(
    ("recipients", "looks"), [("--reset", True), ("--keep", False)], indirect=["recipients"]
)
def test_a_choice_by_wheel_is_kept_if_it_can_be_read(recipients, looks):
    recipients.look()
    turn_wheel(recipients, "down", "Courier")
    if looks:
        recipients.look()
    send(recipients, "click")
    choice, sending = recipients.steps()
    assert choice == {"act": "select", "target": "Speed", "value": "Courier"}
    assert sending["act"] == "click"


@pytest.mark.parametrize("recipients", ["--more"], indirect=True)
def test_a_choice_by_wheel_in_a_list_that_no_look_has_shown_leaves_a_fail_step(recipients):
    recipients.look()
    send(recipients, "click")
    turn_wheel(recipients, "down", "Box", label="Wrapping")
    recipients.look()
    assert recipients.steps()[1:] == [LOST_CHOICE]


def test_a_turn_of_the_wheel_that_is_seen_to_change_nothing_is_no_step(recipients):
    recipients.look()
    turn_wheel(recipients, "up", "Post")
    recipients.look()
    send(recipients, "click")
    assert [step.get("act") for step in recipients.steps()] == ["click"]


def test_a_click_that_cannot_be_placed_is_not_taken_for_one_in_a_closed_list(tmp_path):
    form = OrderForm("swing", tmp_path)
    with opened(json.loads(form.app)["launch"], tmp_path) as recording:
        recording.enter("Currency")
        recording.press("Escape")
        with recording.start():
            with recording.heard():
                recording.click(role="button", name="Save")
            assert "a click on something that could not be read" in str(recording.steps())


def test_a_click_in_a_dialog_that_came_and_went_is_not_taken_for_a_choice(tmp_path):
    form = OrderForm("gtk3", tmp_path)
    with opened(json.loads(form.app)["launch"], tmp_path) as recording:
        slider = recording.find(role="slider")
        recording.driver._process.ask("grab_focus", patience(), handle=slider.handle)
        eventually(lambda: recording.find(role="slider").focused)
        with recording.start():
            button = recording.find(role="button", name="Delete...")
            recording.driver._process.ask("invoke", patience(), handle=button.handle, index=0)
            recording.find(label="Reason")
            with recording.heard():
                recording.click(role="button", name="Save", within={"role": "dialog"})
            eventually(lambda: form.received("dialog"))
            assert "a click on something that could not be read" in str(recording.steps())
