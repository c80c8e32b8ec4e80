"""An app starts, is found and is stopped, or the run says what is missing."""

import json
import shlex
import sys

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.drivers.desktop.host import DesktopHost
from runner.drivers.driver import AppGone
from runner.process.supervisor import Supervisor
from runner.ui.app_configs import DesktopConfig
from runner.ui.targets import Target

BOOK = "- {act: click, target: Book}"


def launching(launch, **settings):
    return f"apps: {{it: {json.dumps({'launch': launch} | settings)}}}\nsteps:\n  {BOOK}\n"


def test_a_qt_app_appears_on_each_of_twenty_new_desktops(tmp_path):
    app = DesktopConfig(name="pad", folder=tmp_path, launch=("featherpad", "--standalone"))
    for _ in range(20):
        with Supervisor() as supervisor:
            host = DesktopHost(supervisor)
            try:
                driver = host.open(app, Deadline.after(60))
                assert driver.find(Target(role="menubar"), Deadline.after(30)).count == 1
            finally:
                host.close()


def test_one_desktop_serves_fifty_launches_and_closes(start):
    for _ in range(50):
        driver = start(["featherpad", "--standalone"])
        assert driver.find(Target(role="menubar"), Deadline.after(30)).count == 1
        driver.close()
        with pytest.raises(AppGone):
            driver.find(Target(role="menubar"), Deadline.after(30))


def test_a_desktop_entry_gives_the_command(run, ledger, tmp_path, monkeypatch):
    entries = tmp_path / "share" / "applications"
    entries.mkdir(parents=True)
    (entries / "org.example.Ledger.desktop").write_text(
        f"[Desktop Entry]\nName=Ledger\nName[de]=Buch\nExec={shlex.join(ledger.launch)} %U\n"
    )
    monkeypatch.setenv("XDG_DATA_HOME", str(entries.parent))
    assert run(launching("org.example.Ledger")).status == "passed"
    assert ledger.received("click") == ["Book"]

    misspelt = run(launching("ledger"))
    assert misspelt.status == "unavailable"
    assert "did you mean org.example.Ledger" in str(misspelt.error)


def test_the_home_is_private_unless_the_users_is_asked_for(run, ledger, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for settings in ({}, {}, {"home": "user"}):
        result = run(ledger.recipe(BOOK, **settings))
        assert result.status == "passed", str(result.error)
    first, second, own = ledger.received("home")
    assert len({first, second, own}) == 3
    assert own == str(tmp_path)
    assert ledger.received("click") == ["Book"] * 3


def test_an_attached_app_is_driven_and_left_running(run, start, ledger):
    owner = start(ledger.launch)
    result = run(f"apps: {{it: {{attach: Ledger}}}}\nsteps:\n  {BOOK}\n")
    assert result.status == "passed", str(result.error)
    assert ledger.received("click") == ["Book"]
    assert owner.window(Deadline.after(10)).title == "Ledger"

    absent = run(f"apps: {{it: {{attach: journal, startup: 300ms}}}}\nsteps:\n  {BOOK}\n")
    assert absent.status == "unavailable"
    assert "running: ledger" in str(absent.error)


@pytest.mark.parametrize("which", ["current", "by number"])
def test_an_existing_display_is_used_and_left_as_it_was(which, cli, write, hosts, start, ledger):
    owner = start(ledger.launch)
    desktop = hosts.desktop.desktop(Deadline.after(30))
    env = {"XAUTHORITY": desktop.env["XAUTHORITY"]}
    env["DISPLAY"] = desktop.display if which == "current" else ""
    recipe = write(f"apps: {{it: {{attach: ledger}}}}\nsteps:\n  {BOOK}\n")
    ended = cli("run", recipe, "--display", which if env["DISPLAY"] else desktop.display, env=env)
    assert ended.returncode == 0, ended.stderr
    assert ledger.received("click") == ["Book"]
    assert owner.window(Deadline.after(10)).title == "Ledger"


@pytest.mark.parametrize(
    ("launch", "words"),
    [
        (["no-such-ledger"], "apt-get install no-such-ledger"),
        ([sys.executable, "-c", "raise SystemExit('no licence file')"], "no licence file"),
        ([sys.executable, "-c", "pass"], "use attach"),
        ([sys.executable, "-c", "import signal; signal.pause()"], "showed no window in 1s"),
    ],
)
def test_a_program_that_gives_no_window_is_unavailable(run, launch, words):
    result = run(launching(launch, startup="1s" if "1s" in words else "30s"))
    assert result.status == "unavailable"
    assert words in str(result.error)


def test_without_pyatspi_the_install_command_is_named(ledger, tmp_path, monkeypatch):
    without_packages = tmp_path / "python"
    without_packages.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -S "$@"\n')
    without_packages.chmod(0o700)
    monkeypatch.setenv("RECIPE_ATSPI_PYTHON", str(without_packages))
    app = DesktopConfig(name="it", folder=tmp_path, launch=tuple(ledger.launch))
    with Supervisor() as supervisor, pytest.raises(Unavailable) as raised:
        host = DesktopHost(supervisor)
        try:
            host.open(app, Deadline.after(60))
        finally:
            host.close()
    assert "apt-get install python3-pyatspi" in raised.value.hints[0]
