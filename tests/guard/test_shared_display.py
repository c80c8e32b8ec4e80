import os
import signal
from contextlib import closing
from pathlib import Path

from Xlib import X

from runner.base import clock
from runner.display.x11.connection import Connection
from runner.engine import display_access
from runner.engine.options import Options
from runner.guard.screen_lock import ScreenLock
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file
from tests.conformance.order_form import toolkit_python
from tests.human.person import Person
from tests.support.waiting import eventually, soon

CLICKS = """
apps: {it: %s}
steps:
  - {act: click, target: %s}
  - {ask_human: Go on, id: more}
  - {act: click, target: %s}
  - {act: click, target: Sign in, expect: {text: Hello}}
"""


def said(process, text):
    return any(text in line for line in process.stderr)


def test_runs_on_one_display_take_turns_and_a_crash_frees_it(cli, write, desk, account):
    def start(button, *flags):
        recipe = write(CLICKS % (account.entry, button, button), f"{button}.yaml")
        return cli.start("run", recipe, "--display", desk.display, *flags, env={"DISPLAY": ""})

    holder = start("Delete account", "--ask", "web")
    assert said(holder, "answer at")
    waiting = [start(button, "--answer", "more=yes") for button in ("Dropbox", "Sendgrid")]
    assert all(said(process, "another run is using") for process in waiting)
    assert eventually(account.received) == ["Delete account"]
    holder.kill()
    assert [process.wait(120) for process in waiting] == [0, 0]
    turns = ["Dropbox", "Dropbox", ""], ["Sendgrid", "Sendgrid", ""]
    assert account.received()[1:] in (turns[0] + turns[1], turns[1] + turns[0])


def test_an_interrupt_in_the_countdown_starts_nothing(write, desk, tmp_path, monkeypatch):
    waited = []

    def sleep(seconds):
        waited.append(seconds)
        if sum(waited) >= 4:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(clock, "sleep", sleep)
    recipe = write("apps: {it: {launch: [touch, started]}}\nsteps: [{act: press, value: a}]")
    with DriverHosts("current") as hosts:
        result = run_file(recipe, {}, Options(), hosts)
    assert (result.exit_code, (tmp_path / "started").exists()) == (130, False)
    assert "Ctrl+C aborts" in (result.run_dir / "trace.jsonl").read_text()


def test_a_screen_that_is_locked_in_mid_run_gets_no_input(write, desk, account, monkeypatch):
    def lock(_):
        def cover():
            x.root.create_window(0, 0, *x.size, 0, X.CopyFromParent, override_redirect=1).map()
            x.display.sync()

        eventually(account.received)
        x.call(cover, soon())
        return "yes"

    monkeypatch.setattr(display_access, "COUNTDOWN_SECONDS", 0)
    recipe = write(CLICKS % (account.entry, "Dropbox", "Sendgrid"))
    with closing(Connection(desk.env, soon())) as x, DriverHosts("current") as hosts:
        result = run_file(recipe, {}, Options(prompter=Person(lock)), hosts)
        again = run_file(recipe, {}, Options(), hosts)
    assert result.error.message == "click was refused: the screen is locked"
    assert again.error.message == "start was refused: the screen is locked"
    assert (result.exit_code, account.received()) == (4, ["Dropbox"])


def test_a_lock_that_the_desktop_announces_on_its_bus_is_noticed(desk, supervisor):
    script = Path(__file__).with_name("screen_saver.py")
    saver = supervisor.spawn([toolkit_python(), str(script)], env=desk.env)
    eventually(saver.output)
    with closing(ScreenLock(desk, supervisor)) as running:
        assert not running.is_locked()
        os.kill(saver.pid, signal.SIGUSR1)
        eventually(running.is_locked)
    with closing(ScreenLock(desk, supervisor)) as later:
        assert later.is_locked()
