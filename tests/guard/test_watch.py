import pytest
from PIL import Image, ImageChops

from runner.display.x11 import XSession
from runner.engine.options import Options
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file
from runner.ui.keys import Chord
from tests.display.conftest import Pad
from tests.human.person import Person
from tests.support.waiting import eventually, soon

ORANGE = (0xFF, 0x6A, 0x00)


def marked(image):
    """The middle of the orange frame, if there is one."""
    other = ImageChops.difference(image.convert("RGB"), Image.new("RGB", image.size, ORANGE))
    box = other.convert("L").point(lambda level: level == 0).getbbox()
    return box and ((box[0] + box[2]) // 2, (box[1] + box[3]) // 2)


@pytest.mark.parametrize("account", ["html", "gtk3"], indirect=True)
def test_a_watched_run_shows_where_it_acts_and_leaves_the_person_alone(
    write, desk, supervisor, account
):
    seen = {}

    def click_while_it_runs(_):
        seen["focus"], seen["pointer"] = x.windows.active(soon()), pointer()
        seen["mark"] = marked(x.grab((0, 0, *x.size))())
        click_on_the_mark()
        return "yes"

    def click_in_the_takeover(_):
        seen["before"] = eventually(lambda: account.received()[2:] and account.received())
        click_on_the_mark()
        eventually(lambda: account.received()[3:])
        x.windows.activate(x.windows.at(*seen["mark"], soon()).id, soon())
        x.keyboard.press(Chord("Space"), soon())
        eventually(lambda: account.received()[4:])
        return "yes"

    def click_on_the_mark():
        # Xephyr drops the first motion that it gets.
        x.pointer.move(seen["mark"][0] + 2, seen["mark"][1], soon())
        x.pointer.click(*seen["mark"], soon())

    def pointer():
        found = x._x.call(x._x.root.query_pointer, soon())
        return found.root_x, found.root_y

    recipe = write(f"""
        apps: {{it: {account.entry}}}
        steps:
          - {{act: type, target: Password, value: Zoë}}
          - {{act: click, target: Sign in, expect: {{text: {{contains: Hello}}}}}}
          - {{act: click, target: Dropbox}}
          - ask_human: Look
          - {{act: click, target: Sendgrid}}
          - {{ask_human: Your turn, takeover: true}}
        """)
    with XSession(desk) as x, DriverHosts(watch=True) as hosts:
        own_window, own_pointer = Pad(supervisor, desk, x).window.id, pointer()
        person = Person(click_while_it_runs, click_in_the_takeover)
        result = run_file(recipe, {}, Options(prompter=person, screens="all"), hosts)
    assert result.status == "passed", str(result.error)
    assert (seen["focus"], seen["pointer"]) == (own_window, own_pointer)
    assert seen["before"] == ["Zoë", "Dropbox", "Sendgrid"]
    assert account.received()[3:] == ["Dropbox", "Dropbox"]
    assert not any(map(marked, map(Image.open, result.run_dir.rglob("*.png"))))


def test_watching_needs_a_screen(cli, write, site):
    recipe = write(f"apps: {{it: {{url: '{site.url}'}}}}\nsteps: [{{expect: Hello}}]")
    done = cli("run", recipe, "--watch", env={"DISPLAY": ""})
    assert (done.returncode, "DISPLAY is not set" in done.stderr) == (5, True)
