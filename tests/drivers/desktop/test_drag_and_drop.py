"""GTK acts on one move of the pointer in each frame, so a drag that is too quick drops nothing."""

import json

from tests.conformance.order_form import toolkit_python

APP = """
import sys
import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk

def write(line):
    with open("heard.txt", "a") as heard:
        print(line, file=heard)

name = sys.argv[1]
window, button = Gtk.Window(title=name), Gtk.Button(label=name)
window.set_default_size(*((900, 700) if name == "Card" else (200, 100)))
if name == "Card":
    button.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
    button.drag_source_add_text_targets()
    button.connect("drag-data-get", lambda _, __, data, *___: data.set_text(name, -1))
else:
    button.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
    button.drag_dest_add_text_targets()
    button.connect("drag-motion", lambda _, __, x, y, ___: write(f"over {x}"))
    button.connect("drag-data-received", lambda *given: write(f"got {given[4].get_text()}"))
window.add(button)
window.show_all()
Gtk.main()
"""
STALLING = """
import pathlib, time
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

presses, stalls = [], [4]

def stall(_, event):
    if presses and stalls and event.x > presses[0] + 100:
        time.sleep(stalls.pop())

def release(_, event):
    pathlib.Path("part.txt").write_text(f"{event.x - presses[0]:.0f}")
    pathlib.Path("part.txt").rename("distance.txt")

window, paper = Gtk.Window(title="Slow", default_width=600), Gtk.EventBox()
paper.get_accessible().set_name("Paper")
paper.connect("button-press-event", lambda _, event: presses.append(event.x))
paper.connect("motion-notify-event", stall)
paper.connect("button-release-event", release)
window.add(paper)
window.show_all()
Gtk.main()
"""


def test_a_file_is_dragged_into_the_one_folder_that_was_named(run, tmp_path):
    for folder in ("open", "paid", "void"):
        (tmp_path / "inbox" / folder).mkdir(parents=True)
    (tmp_path / "inbox/bill.txt").write_text("12.50")
    result = run("""
        apps: {files: {launch: [thunar, inbox]}}
        steps:
          - {act: press, value: Ctrl+2}
          - act: drag
            target: {role: cell, name: bill.txt}
            to: {role: cell, name: paid}
            expect: {role: cell, name: bill.txt, exists: false}
    """)
    assert result.status == "passed", str(result.error)
    assert list(tmp_path.glob("inbox/**/bill.txt")) == [tmp_path / "inbox/paid/bill.txt"]


def test_another_app_hears_of_every_move_before_the_drop(run, tmp_path):
    (tmp_path / "app.py").write_text(APP)
    python = json.dumps(str(toolkit_python()))
    result = run(f"""
        apps:
          cards: {{launch: [{python}, app.py, Card]}}
          trays: {{launch: [{python}, app.py, Tray]}}
        steps:
          - act: drag
            app: cards
            target: {{role: button, name: Card, at: [0.1, 0.1]}}
            to: {{app: trays, role: button, name: Tray}}
    """)
    assert result.status == "passed", str(result.error)
    *moves, drop = (tmp_path / "heard.txt").read_text().splitlines()
    assert len(set(moves)) == 4
    assert drop == "got Card"


def test_a_drag_that_times_out_lets_go_where_it_began(run, tmp_path):
    (tmp_path / "app.py").write_text(STALLING)
    result = run(f"""
        apps: {{app: {{launch: [{json.dumps(str(toolkit_python()))}, app.py]}}}}
        steps:
          - expect: {{name: Paper}}
          - act: drag
            target: {{name: Paper, at: [0.1, 0.5]}}
            to: {{name: Paper, at: [0.9, 0.5]}}
            timeout: 3s
        finally:
          - wait_for: {{file: distance.txt}}
    """)
    assert result.status == "uncertain"
    assert (tmp_path / "distance.txt").read_text() == "0"
