"""A run among the person's own windows, and a real application."""

import os
import signal
from pathlib import Path

from runner.base.project import state_folder
from runner.display.wayland.seat import SeatReader
from runner.engine.options import Screens
from tests.conformance.order_form import OrderForm, toolkit_python
from tests.drivers.desktop import test_drag_and_drop
from tests.guard import test_shared_display
from tests.human.person import Person
from tests.recipes.test_invoice import OPEN_INVOICES, booked
from tests.support.waiting import eventually

_INTERRUPTED = """
apps: {form: %s}
steps:
  - {act: click, target: Preview}
  - {ask_human: Go on, id: more}
  - %s
"""
_OWN_WINDOW = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = Gtk.Window(title="My own")
window.set_default_size(1400, 700)
window.connect("key-press-event", lambda *_: print("key", flush=True))
window.connect("button-press-event", lambda *_: print("button", flush=True))
window.connect("focus-in-event", lambda *_: print("focus", flush=True))
window.show_all()
Gtk.main()
"""


def interrupted(run, form, deed, step):
    def answer(_):
        eventually(lambda: form.received("click"))
        deed()
        return "yes"

    return run(_INTERRUPTED % (form.app, step), prompter=Person(answer))


def test_the_invoice_example_books_into_homebank(run, recipes):
    result = run(recipes / "invoice.yaml")
    assert result.status == "passed", str(result.error)
    assert booked(recipes) == sorted(OPEN_INVOICES)


def test_a_file_is_dragged_into_a_folder(run, tmp_path):
    test_drag_and_drop.test_a_file_is_dragged_into_the_one_folder_that_was_named(run, tmp_path)


def with_own_window(run, gnome, supervisor, form, step, *, stays_on_top=False):
    """The person brings a window of their own to the front. Gives the result, and what it heard."""
    own = []

    def open_window():
        own.append(supervisor.spawn([toolkit_python(), "-c", _OWN_WINDOW], env=gnome.env))
        eventually(own[0].output)
        if stays_on_top:
            gnome.do("keep_on_top")

    result = interrupted(run, form, open_window, step)
    own[0].stop()
    return result, set(own[0].output().split())


def test_the_app_is_brought_back_in_front_of_the_persons_window(run, gnome, supervisor, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    step = "{steps: [{act: type, target: City, value: Lyon}, {act: click, target: Save}]}"
    result, heard = with_own_window(run, gnome, supervisor, form, step)
    assert result.status == "passed", str(result.error)
    assert (heard, form.saved()) == ({"focus"}, [{"city": "Lyon"}])


def test_a_click_under_a_window_that_stays_on_top_is_not_sent(run, gnome, supervisor, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    step = "{act: click, target: Save, timeout: 2s}"
    result, heard = with_own_window(run, gnome, supervisor, form, step, stays_on_top=True)
    assert (result.status, form.saved(), "button" in heard) == ("failed", [], False)
    assert "covers it" in str(result.error)


def test_a_click_follows_a_window_that_changed_its_place_and_size(run, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    result = run(f"""
        apps: {{form: {form.app}}}
        steps:
          - {{act: click, target: Preview}}
          - {{act: resize, value: maximize}}
          - {{act: click, target: Save all}}
          - {{act: resize, value: [1400, 880]}}
          - {{act: click, target: {{name: Sketch, at: [0.5, 0.5]}}}}
    """)
    assert result.status == "passed", str(result.error)
    assert form.received("click") == ["Preview", "Save all"]


def test_caps_lock_changes_nothing_that_is_typed(run, gnome, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    text = "Ab~ Привет, αβγδεζηθικλμνξοπρστυφχψω ąčęėįšųūž"
    steps = f'{{act: type, target: City, value: "{text}"}}\n  - {{act: click, target: Save}}'
    result = interrupted(run, form, lambda: gnome.do("press_caps_lock"), steps)
    gnome.do("press_caps_lock")
    assert result.status == "passed", str(result.error)
    assert form.saved() == [{"city": text}]


def test_a_menu_item_is_chosen_when_the_release_that_opened_its_menu_is_lost(
    run, tmp_path, monkeypatch
):
    read, releases = SeatReader.read, []

    def lose_first_release(seat, name, passing):
        is_withheld = read(seat, name, passing)
        if name == "wl_pointer.button" and not passing.read("uuuu")[3]:
            releases.append(seat.serial)
            return seat.serial == releases[0]
        return is_withheld

    monkeypatch.setattr(SeatReader, "read", lose_first_release)
    form = OrderForm("gtk3", tmp_path)
    steps = "[{act: menu, value: [View, Zoom in]}, {act: click, target: Save}]"
    result = run(f"apps: {{form: {form.app}}}\nsteps: {steps}", screens=Screens.NONE)
    assert result.status == "passed", result.error
    assert releases
    assert form.received("menu") == ["Zoom in"]


def test_a_pause_holds_the_next_action(run, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    state_folder().mkdir(exist_ok=True)
    result = run(f"""
        apps: {{form: {form.app}}}
        steps:
          - expect: Save
          - {{act: run, value: [touch, "{state_folder()}/paused"]}}
          - {{act: click, target: Save}}
    """)
    assert result.error.message == "click was refused: a person has paused all runs"
    assert (result.exit_code, form.saved()) == (4, [])


def test_the_title_bar_is_not_in_the_tree(form, drive):
    drive("- expect: {role: button, name: Close, exists: false}")


def test_attach_is_refused_with_the_reason(run):
    result = run("apps: {it: {attach: mousepad}}\nsteps: [expect: Anything]")
    assert result.exit_code == 5
    assert "cannot be attached to on Wayland" in result.error.message


def test_a_locked_screen_gets_no_input(run, hosts, gnome, supervisor, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    script = Path(test_shared_display.__file__).with_name("screen_saver.py")
    saver = supervisor.spawn([toolkit_python(), str(script)], env=gnome.env)
    eventually(saver.output)

    def lock():
        os.kill(saver.pid, signal.SIGUSR1)
        eventually(hosts.display_access.is_locked)

    result = interrupted(run, form, lock, "{act: click, target: Save}")
    assert result.error.message == "click was refused: the screen is locked"
    assert (result.exit_code, form.saved()) == (4, [])
