"""From input to steps, with no driver; and what the command refuses or will not lose."""

from dataclasses import replace
from pathlib import Path

import pytest

from runner.authoring.recipe_writer import RecipeDraft
from runner.base.errors import Unavailable
from runner.drivers import input_events as w
from runner.recorder.destination import deliver
from runner.recorder.paths import command_from
from runner.recorder.step_builder import StepBuilder
from runner.session.compiling import compile_text
from runner.ui.actions import DialogAnswer
from runner.ui.elements import Box, Element, Snapshot, SnapshotNode
from runner.ui.keys import parse_chord

SECRET = "Zk4-quiet-owl"


def element(role, name="", **attributes):
    return Element(
        handle=f"{role}:{name}", role=role, name=name, box=Box(0, 0, 200, 100), **attributes
    )


def field(name, role="textbox", **attributes):
    return element(role, name, **{"label": name, "value": "", "editable": True} | attributes)


def screen(*parts):
    nodes = (part if isinstance(part, SnapshotNode) else SnapshotNode(part) for part in parts)
    return Snapshot((SnapshotNode(element("window", "Shop"), tuple(nodes)),))


def click(shown, on, **how):
    return w.Clicked(shown, on, (50, 25), **how)


def typed(shown, into, value):
    return w.Edited(shown, replace(into, value=value))


@pytest.fixture
def written(tmp_path):
    """The steps for some events. Whatever is written has to compile, and to keep the secret."""

    def written(*events, url="http://shop.example/"):
        draft, said = RecipeDraft(apps={"site": {"url": url}}), []
        builder = StepBuilder(draft, tmp_path, said.append)
        for event in events:
            builder.note(event)
        builder.finish()
        if draft.steps:
            compile_text(draft.to_yaml(), tmp_path / "recipe.yaml")
        assert SECRET not in draft.to_yaml() + "".join(said)
        return draft.steps

    return written


def test_a_click_on_plain_text_is_kept_only_if_something_comes_of_it(written):
    text, more = element("text", "Details", text="Details"), element("text", "More", text="More")
    shown = screen(text)
    assert written(click(shown, text), w.ScreenChanged(screen(text))) == []
    assert written(click(shown, text), w.ScreenChanged(screen(text, more))) == [
        {"act": "click", "target": {"text": "Details"}}
    ]


def test_a_text_that_is_typed_and_taken_back_leaves_no_step(written):
    name, city = field("Name"), field("City")
    shown = screen(name, city)
    edits = typed(shown, name, "Kes"), typed(shown, city, "Ulm"), typed(shown, name, "")
    assert written(*edits) == [{"act": "fill", "target": "City", "value": "Ulm"}]


def test_enter_gets_a_target_when_the_steps_leave_the_focus_elsewhere(written):
    name, send = field("Name"), element("button", "Send")
    shown = screen(name, send)
    keys = w.Pressed(shown, name, parse_chord("Tab")), w.Pressed(shown, send, parse_chord("Enter"))
    assert written(typed(shown, name, "Kestrel"), *keys)[1:] == [
        {"act": "press", "target": {"role": "button", "name": "Send"}, "value": "Enter"}
    ]


def test_an_option_of_a_scripted_list_is_selected_and_a_calendar_is_opened_first(written):
    size, day = field("Size", "combobox", editable=False), field("Day", editable=False)
    large, third = element("option", "Large"), element("button", "Third")
    closed = screen(size, day)
    steps = written(
        *(click(closed, size), click(screen(size, day, large), large)),
        *(click(closed, day), click(screen(size, day, third), third)),
    )
    assert steps == [
        {"act": "select", "target": "Size", "value": "Large"},
        {"act": "click", "target": {"label": "Day"}},
        {"act": "click", "target": {"role": "button", "name": "Third"}},
    ]


def test_a_menu_that_is_left_without_a_choice_leaves_no_step(written):
    view, zoom = element("menuitem", "View"), element("menuitem", "Zoom")
    opened = screen(SnapshotNode(view, (SnapshotNode(zoom),)))
    assert written(click(screen(view), view), w.Pressed(opened, None, parse_chord("Esc"))) == []
    assert written(click(screen(view), view), click(opened, zoom)) == [
        {"act": "menu", "value": ["View", "Zoom"]}
    ]


def test_only_a_drawing_gets_coordinates(written):
    sketch = element("img", "Sketch")
    drawn = click(screen(sketch), sketch, inviting=True, drawn=True)
    assert written(drawn, drawn, w.ClickedAgain()) == [
        {
            "act": "click",
            "target": {"role": "img", "name": "Sketch", "at": [0.25, 0.25]},
            "clicks": 2,
        }
    ]


def test_a_password_stays_out_wherever_the_app_shows_it_again(written):
    hidden, note = field("Password", password=True, value=None), field("Note")
    go, echo = element("button", "Go"), element("link", f"Copy {SECRET}")
    shown = screen(hidden, note, go)
    steps = written(
        w.Edited(shown, hidden, SECRET),
        typed(shown, note, f"mine is {SECRET}"),
        click(shown, go),
        click(screen(element("heading", f"Hello {SECRET}"), echo), echo),
        w.Opened(f"http://shop.example/next?key={SECRET}"),
    )
    assert steps[0]["fields"] == {"Password": "{{ password }}", "Note": "mine is {{ password }}"}
    assert steps[-1] == {"act": "open", "value": "/next?key={{ password }}"}


def test_a_password_stays_out_when_it_is_revealed_or_stands_in_the_address(written):
    hidden = field("PIN", password=True)
    revealed = replace(hidden, password=False)
    events = w.ScreenChanged(screen(hidden)), typed(screen(revealed), revealed, SECRET)
    assert written(*events)[0]["value"] == "{{ pin_secret }}"
    assert written(w.Opened("http://shop.example/a"), url=f"http://shop:{SECRET}@shop.example/")


def test_input_that_was_lost_stops_a_run_at_its_place(written):
    go = element("button", "Go")
    steps = written(w.UnrecordableInput("a click"), click(screen(go), go))
    assert [next(iter(step)) for step in steps] == ["fail", "act"]


def test_paths_in_a_command_lead_to_the_same_files_from_the_recipes_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("books").touch()
    command = ("./tool", "books", "new.txt", "--config=books", "-v", "edit", "1.5", "/etc/x.conf")
    assert command_from(command, tmp_path / "recipes") == (
        *("../tool", "../books", "../new.txt", "--config=../books"),
        *command[4:],
    )


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_recording(tmp_path, capsys):
    (tmp_path / "r.yaml").write_text("theirs")
    with pytest.raises(Unavailable):
        deliver("ours", tmp_path / "r.yaml")
    assert (tmp_path / "r.yaml").read_text() == "theirs"
    assert capsys.readouterr().out == "ours"


@pytest.mark.parametrize(
    ("arguments", "env", "code", "words"),
    [
        (["page.html"], {}, 5, "no display"),
        (["--", "homebank"], {}, 5, "no display"),
        (["-o", "page.html", "--", "homebank"], {}, 2, "exists already"),
        (["--display", "private", "page.html"], {}, 2, "current or like :1"),
        (["--", "homebank"], {"RECIPE_APPS": "mousepad"}, 4, "RECIPE_APPS"),
    ],
)
def test_what_cannot_be_recorded_is_refused_first(cli, tmp_path, arguments, env, code, words):
    (tmp_path / "page.html").write_text("<h1>Mine</h1>")
    ended = cli("record", *arguments, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""} | env)
    assert (ended.returncode, ended.stdout) == (code, "")
    assert words in ended.stderr
    assert (tmp_path / "page.html").read_text() == "<h1>Mine</h1>"


def keys(shown, focus, *names):
    return [w.Pressed(shown, focus, parse_chord(name)) for name in names]


def brief(steps):
    return [(step.get("act", "fail"), step.get("value")) for step in steps]


def test_a_move_of_the_focus_is_kept_when_a_later_key_or_the_field_depends_on_it(written):
    name, city = field("Name"), field("City")
    shown = screen(name, city)
    filled = typed(shown, name, "Kestrel"), *keys(shown, name, "Tab")
    assert brief(written(*filled)) == [("fill", "Kestrel"), ("press", "Tab")]
    assert brief(written(*filled, *keys(shown, city, "Ctrl+S")))[1:] == [
        ("press", ["Tab", "Ctrl+S"])
    ]
    assert written(click(shown, city), *keys(shown, city, "F2")) == [
        {"act": "click", "target": {"label": "City"}},
        {"act": "press", "value": "F2"},
    ]
    shell = field("Shell", terminal=True)
    assert brief(written(*keys(screen(shell), shell, "l", "Tab", "Enter"))) == [
        ("type", "l"),
        ("press", ["Tab", "Enter"]),
    ]


def test_a_click_is_left_out_only_if_it_was_seen_to_change_nothing(written):
    text, save = element("text", "Row", text="Row"), element("button", "Save", enabled=False)
    done = element("heading", "Saved")
    shown = screen(text, save)
    assert brief(written(click(shown, text))) == [("click", None)]
    assert brief(written(click(shown, save), w.ScreenChanged(screen(done)))) == [("click", None)]
    assert written(click(shown, save), w.ScreenChanged(screen(text, save))) == []


def test_a_key_that_acts_on_the_chosen_item_of_a_list_is_a_step(written):
    items = field("Items", "listbox", editable=False)
    assert brief(written(*keys(screen(items), items, "Delete"))) == [("press", "Delete")]


def test_backspace_in_an_empty_field_is_a_step_if_something_comes_of_it(written):
    to, chip, secret = field("To"), element("button", "Ann"), field("PIN", password=True)
    shown = screen(chip, to, secret)
    erase = keys(shown, to, "Backspace")
    assert written(*erase, w.ScreenChanged(screen(to, secret))) == [
        {"act": "press", "target": {"label": "To"}, "value": "Backspace"}
    ]
    assert written(*erase, w.ScreenChanged(screen(chip, to, secret))) == []
    assert written(*keys(shown, secret, "Backspace")) == []


def test_enter_on_a_closed_list_is_a_step_unless_it_leads_to_a_choice(written):
    size, large = field("Size", "combobox", editable=False), element("option", "Large")
    closed, opened = screen(size), screen(size, large)
    enter, chosen = keys(closed, size, "Enter"), typed(closed, size, "Large")
    sent = w.ScreenChanged(screen(element("heading", "Sent")))
    assert brief(written(chosen, *enter, sent)) == [("select", "Large"), ("press", "Enter")]
    assert brief(written(*keys(closed, size, "Escape"), sent)) == [("press", "Escape")]
    assert brief(written(*enter, chosen)) == [("select", "Large")]
    pick = w.Pressed(opened, size, parse_chord("Enter"), in_list=True)
    assert brief(written(*enter, pick, chosen)) == [("select", "Large")]


def test_what_no_step_can_repeat_becomes_a_failure_at_its_place(written):
    sheet, go = element("img", "Sheet"), element("button", "Go")
    shown, yes = screen(sheet, go), w.DialogAnswered(DialogAnswer(True))
    on_sheet = click(shown, sheet, drawn=True)
    for events, verbs in [
        ([yes], ["fail"]),
        ([w.Downloaded()], ["fail"]),
        ([click(shown, go), yes, yes], ["click", "fail"]),
        (keys(shown, sheet, "Ctrl+V"), ["fail"]),
        (keys(shown, sheet, "Ctrl+C", "Ctrl+V"), ["press"]),
        ([w.Scrolled(sheet), on_sheet], ["fail", "click"]),
        ([replace(on_sheet, modifiers=("Shift",)), w.Dragged(sheet, (99, 9), True)], ["fail"]),
    ]:
        assert [verb for verb, _ in brief(written(*events))] == verbs


@pytest.mark.parametrize(
    ("afterwards", "expect"),
    [
        ("Average: 7; Sum: 7", {"role": "dialog", "name": "Question", "exists": False}),
        ("Average: ; Sum: 0", {"role": "dialog", "name": "Question", "exists": False}),
        ("Saved", {"role": "status", "text": "Saved"}),
    ],
)
def test_what_a_dialog_only_covered_is_not_expected_of_its_button(written, afterwards, expect):
    save, keep = element("button", "Save"), element("button", "Keep")
    bar = element("status", text="Average: 7; Sum: 7")
    question = Snapshot((SnapshotNode(element("dialog", "Question"), (SnapshotNode(keep),)),))
    # The recorder looks after every change, so the last screen may come more than once.
    looks = [w.ScreenChanged(screen(save, replace(bar, text=afterwards))) for _ in range(2)]
    steps = written(click(screen(save, bar), save), click(question, keep), *looks)
    assert steps[-1]["expect"] == expect
