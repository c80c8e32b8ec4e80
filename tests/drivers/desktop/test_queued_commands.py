"""LibreOffice queues a shortcut's command, and answers pings and the bus before it carries it out.

The real one falls behind only while it gets little of the processor, so a stand-in does it here.
"""

import json
import shutil
from pathlib import Path

from tests.conformance.order_form import toolkit_python

APP = """
import mmap, os, signal, sys, time
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk

# The runner knows LibreOffice by this library.
library = open(sys.argv[1], "rb")
loaded = mmap.mmap(library.fileno(), 0, prot=mmap.PROT_READ)

def carry_out(due):
    if time.process_time() < due:
        return GLib.SOURCE_CONTINUE
    if "--stall" in sys.argv:
        os.kill(os.getpid(), signal.SIGSTOP)
    field.set_text("")

def queue(window, event):
    GLib.idle_add(carry_out, time.process_time() + 0.2)
    return True

window, field = Gtk.Window(title="Queue"), Gtk.Entry(text="old")
window.add(field)
window.connect("key-press-event", queue)
window.show_all()
Gtk.main()
"""


def launch(folder, *options):
    (folder / "app.py").write_text(APP)
    library = Path(shutil.which("soffice")).resolve().with_name("libvclplug_gtk3lo.so")
    return json.dumps([str(toolkit_python()), "app.py", str(library), *options])


def test_a_queued_command_is_carried_out_before_the_next_step(run, tmp_path):
    result = run(f"""
        apps: {{app: {{launch: {launch(tmp_path)}}}}}
        outputs: {{read: "{{{{ [before, after] }}}}"}}
        steps:
          - {{observe: {{role: textbox}}, read: value, as: before}}
          - {{act: press, value: Delete}}
          - {{observe: {{role: textbox}}, read: value, as: after}}
    """)
    assert result.status == "passed", str(result.error)
    assert result.outputs["read"] == ["old", ""]


def test_a_command_that_is_still_queued_at_the_timeout_does_not_pass(run, tmp_path):
    result = run(f"""
        apps: {{app: {{launch: {launch(tmp_path, "--stall")}}}}}
        steps:
          - {{act: press, value: Delete, timeout: 3s}}
    """)
    assert result.status == "uncertain"
    assert "frozen or busy" in str(result.error)
