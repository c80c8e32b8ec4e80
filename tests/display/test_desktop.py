import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Invalid, Unavailable
from runner.display import services
from runner.display.factory import open_desktop
from runner.display.x11 import XSession
from tests.support.waiting import assert_all_end, descendants, eventually, soon

RUNNER = """
import sys
from runner.base.clock import Deadline
from runner.display.factory import open_desktop
from runner.process.supervisor import Supervisor

desktop = open_desktop("private", Supervisor(), Deadline.after(30))
print(desktop.display, desktop.env["XDG_RUNTIME_DIR"], flush=True)
sys.stdin.read()
"""


def socket_of(display):
    return Path(f"/tmp/.X11-unix/X{display[1:]}")


def test_only_a_holder_of_the_cookie_can_connect(desktop, tmp_path):
    def connects(authority):
        env = desktop.env | {"XAUTHORITY": str(authority)}
        return subprocess.run(["xprop", "-root"], env=env, capture_output=True).returncode == 0

    assert connects(desktop.env["XAUTHORITY"])
    assert not connects(tmp_path / "none")
    assert Path(desktop.env["XAUTHORITY"]).stat().st_mode & 0o077 == 0


def test_an_app_gets_the_users_environment_only_with_the_users_home(supervisor, monkeypatch):
    own = {"GTK_THEME": "Dark", "NO_AT_BRIDGE": "1", "DISPLAY": ":64000", "OPENAI_API_KEY": "key"}
    for name, value in own.items():
        monkeypatch.setenv(name, value)
    desktop = open_desktop("private", supervisor, soon())
    first, second, users = map(desktop.app_environment, ("private", "private", "user"))
    assert not own.items() & first.items()
    assert own.items() & users.items() == {("GTK_THEME", "Dark")}
    assert len({first["HOME"], second["HOME"], users["HOME"]}) == 3
    assert users["HOME"] == os.environ["HOME"]


def test_a_killed_runner_leaves_no_process_socket_or_folder():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RUNNER], **pipes) as runner:
        display, folder = runner.stdout.readline().split()
        started = descendants(runner.pid)
        runner.kill()
    assert_all_end(started)
    assert not socket_of(display).exists()
    assert not Path(folder).exists()


def test_a_display_number_that_another_server_takes_first_is_given_up(
    supervisor, desktop, monkeypatch
):
    draws, real = [int(desktop.display[1:])], random.Random().randrange
    monkeypatch.setattr(
        random.SystemRandom, "randrange", lambda _, *span: draws.pop() if draws else real(*span)
    )
    monkeypatch.setattr(os.path, "lexists", lambda _: False)
    with open_desktop("private", supervisor, soon()) as second:
        assert second.alive()
        assert second.display != desktop.display
    assert not draws
    assert socket_of(desktop.display).exists()


def test_a_killed_server_is_noticed_and_its_socket_removed(desktop):
    assert desktop.alive()
    os.kill(desktop.server_pid, signal.SIGKILL)
    eventually(lambda: not desktop.alive())
    desktop.close()
    assert not socket_of(desktop.display).exists()


@pytest.mark.parametrize(
    ("absent", "package"),
    [
        ("Xvfb", "xvfb"),
        ("dbus-daemon", "dbus"),
        ("openbox", "openbox"),
        ("at-spi-bus-launcher", "at-spi2-core"),
    ],
)
def test_a_missing_part_names_its_package(supervisor, monkeypatch, tmp_path, absent, package):
    for program in {"Xvfb", "dbus-daemon", "dbus-send", "openbox"} - {absent}:
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(services, "_LAUNCHER_FOLDERS", ())
    with pytest.raises(Unavailable, match=absent) as caught:
        open_desktop("private", supervisor, soon())
    assert caught.value.hints[0].endswith(f"apt-get install {package}")


@pytest.mark.parametrize(
    ("program", "script", "seconds", "message"),
    [
        ("Xvfb", "exit 3", 30, "Xvfb exited with code 3"),
        ("Xvfb", "sleep 600", 0.3, "Xvfb was not ready in 300ms"),
        ("openbox", "exit 1", 30, "openbox exited with code 1"),
    ],
)
def test_a_part_that_does_not_start_is_named(
    supervisor, monkeypatch, tmp_path, program, script, seconds, message
):
    (tmp_path / program).write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with pytest.raises(Unavailable, match=message):
        open_desktop("private", supervisor, Deadline.after(seconds))


@pytest.mark.parametrize("named", ["current", "by number"])
def test_an_existing_session_is_used_and_left_running(supervisor, desktop, monkeypatch, named):
    monkeypatch.setenv("XAUTHORITY", desktop.env["XAUTHORITY"])
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
    monkeypatch.setenv("DISPLAY", desktop.display if named == "current" else "")
    which = "current" if named == "current" else desktop.display
    with open_desktop(which, supervisor, soon()) as found, XSession(found) as x:
        assert (found.display, found.private, found.alive()) == (desktop.display, False, True)
        assert found.accessibility_bus == desktop.accessibility_bus
        assert x.windows.all(soon()) == []
    assert desktop.alive()


def test_an_unannounced_accessibility_bus_is_asked_of_the_session(supervisor, desktop, monkeypatch):
    subprocess.run(["xprop", "-root", "-remove", "AT_SPI_BUS"], env=desktop.env, check=True)
    for name in ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.setenv(name, desktop.env[name])
    with open_desktop("current", supervisor, soon()) as found:
        assert found.accessibility_bus == desktop.accessibility_bus
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS")
    with pytest.raises(Unavailable, match="has no accessibility bus"):
        open_desktop("current", supervisor, soon())


def test_a_display_that_cannot_be_used_says_why(supervisor, desktop, monkeypatch, tmp_path):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))
    with pytest.raises(Invalid, match="not a display"):
        open_desktop("main", supervisor, soon())
    with pytest.raises(Unavailable, match="DISPLAY is not set"):
        open_desktop("current", supervisor, soon())
    with pytest.raises(Unavailable, match=f"cannot open display {desktop.display}: Authorization"):
        open_desktop(desktop.display, supervisor, soon())
    desktop.close()
    with pytest.raises(Unavailable, match="cannot open display"):
        open_desktop(desktop.display, supervisor, soon())
