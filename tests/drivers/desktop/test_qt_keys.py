"""Qt holds each key until the accessibility registry has seen it, which load can delay."""

import json
import os
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from tests.conformance.order_form import OrderForm, toolkit_python
from tests.support.waiting import soon


@pytest.fixture
def starved_registry(hosts):
    """The registry of the tests' own private desktop hardly gets to run."""
    bus = hosts.desktop.desktop(soon()).accessibility_bus
    question = [
        *("dbus-send", f"--bus={bus}", "--print-reply=literal", "--dest=org.freedesktop.DBus", "/"),
        *("org.freedesktop.DBus.GetConnectionUnixProcessID", "string:org.a11y.atspi.Registry"),
    ]
    pid, ended = int(subprocess.check_output(question).split()[-1]), threading.Event()

    def starve():
        while not ended.wait(0.002):
            os.kill(pid, signal.SIGSTOP)
            ended.wait(0.09)
            os.kill(pid, signal.SIGCONT)

    starver = threading.Thread(target=starve)
    starver.start()
    yield
    ended.set()
    starver.join()


@pytest.fixture
def play(run, tmp_path, starved_registry):
    """Runs steps on the Qt form, and gives what a click on Save then saved."""
    form = OrderForm("qt", tmp_path)

    def play(*steps):
        save = "{act: click, target: Save, expect: {text: {contains: Saved 1}}}"
        result = run(f"apps: {{form: {form.app}}}\nsteps: [{', '.join([*steps, save])}]")
        assert result.status == "passed", str(result.error)
        return form.saved()

    return play


def test_a_tab_from_data_is_inserted_after_the_keys_before_it(play):
    saved = play(
        r'{set: {text: "Rent\t9999"}}', '{act: type, target: Customer, value: "{{ text }}"}'
    )
    assert saved == [{"customer": "Rent\t9999"}]


def test_the_next_step_does_not_take_the_focus_ahead_of_typed_keys(play):
    saved = play(
        "{act: type, target: Customer, value: Acme}",
        "{act: type, target: City, value: Bonn}",
        "{act: fill, target: Notes, value: Paid}",
    )
    assert saved == [{"customer": "Acme", "city": "Bonn", "notes": "Paid"}]


def test_a_click_does_not_get_ahead_of_a_pressed_key(play):
    saved = play(
        "{act: fill, target: Customer, value: Acmes}",
        "{act: press, target: Customer, value: Backspace}",
    )
    assert saved == [{"customer": "Acme"}]


@pytest.fixture
def type_in_lookup(run, tmp_path):
    """Types into a field that can open a dialog, and gives the result and what it held."""
    app, log = Path(__file__).with_name("apps") / "lookup.py", tmp_path / "log"
    launch = json.dumps([toolkit_python(), str(app), str(log)])

    def type_in_lookup(text):
        step = f"{{act: type, target: Customer, value: {json.dumps(text)}}}"
        result = run(f"apps: {{order: {{launch: {launch}}}}}\nsteps: [{step}]")
        changes = [line.partition("=") for line in log.read_text().splitlines()]
        return result, {name: value for name, _, value in changes}["Customer"]

    return type_in_lookup


def test_typing_stops_at_an_enter_that_opens_a_dialog(type_in_lookup, tmp_path):
    result, _ = type_in_lookup("Ac\nBonn")
    assert result.status == "uncertain"
    assert "another window took the keyboard" in result.error.message
    assert (tmp_path / "log").read_text().split() == ["Customer=A", "Customer=Ac"]


@pytest.mark.parametrize(("text", "received"), [("Ac?Bonn", "Ac?"), ("Ac?B", "Ac?"), ("?\n", "?")])
def test_typing_stops_at_a_key_that_opens_a_dialog(type_in_lookup, text, received):
    result, customer = type_in_lookup(text)
    assert result.status == "uncertain"
    assert "another window took the keyboard" in result.error.message
    assert customer == received


@pytest.mark.parametrize(("text", "received"), [("Ac\r\n", "Ac"), ("Ac?", "Ac?")])
def test_the_last_key_may_open_a_dialog(type_in_lookup, text, received):
    result, customer = type_in_lookup(text)
    assert result.status == "passed", str(result.error)
    assert customer == received


def test_a_list_of_suggestions_is_not_taken_for_a_dialog(type_in_lookup):
    result, customer = type_in_lookup("Zenith F")
    assert result.status == "passed", str(result.error)
    assert customer == "Zenith F"
