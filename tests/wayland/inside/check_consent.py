"""The real command, and a person who agrees, refuses, or changes their mind."""

import json
import os
import signal
import stat
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest

from runner.engine.options import Options
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file
from tests.conformance.order_form import OrderForm
from tests.support.waiting import eventually
from tests.wayland.gnome_session import GnomeSession
from tests.wayland.test_restore_token import has_ended

_TOUCH = "apps: {it: {launch: [touch, started]}}\nsteps: [{act: press, value: a}]"
_ASKING = "your desktop is asking"


def test_a_session_without_a_portal_exits_5_and_names_the_packages(cli, write, supervisor):
    with closing(GnomeSession(supervisor)) as bare:
        done = cli("run", write(_TOUCH), "--display", "wayland", env=bare.variables())
    assert done.returncode == 5, done.stderr
    assert "apt-get install xdg-desktop-portal xdg-desktop-portal-gnome pipewire" in done.stderr


def test_the_doctor_finds_the_portal_and_asks_nobody():
    from runner.drivers.desktop.diagnosis import try_desktop

    [finding] = [finding for finding in try_desktop() if finding.part == "wayland"]
    assert finding.state == "ok", finding


@pytest.mark.parametrize("answer", ["cancel", "share_only_the_screen"])
def test_a_refusal_exits_4_and_starts_nothing(write, gnome, tmp_path, answer):
    gnome.person(answer)
    with DriverHosts("current") as hosts:
        result = run_file(write(_TOUCH), {}, Options(), hosts)
    assert result.exit_code == 4, result.error
    assert "screen, pointer and keyboard" in result.error.message
    assert "nobody" not in result.error.message
    assert not (tmp_path / "started").exists()


def keeper_of(gnome):
    """The id of the keeper that a run has started in this test's own session."""
    ours = f"XDG_RUNTIME_DIR={gnome.env['XDG_RUNTIME_DIR']}".encode()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_keeper = b"keeper/start.py" in (process / "cmdline").read_bytes()
            if is_keeper and ours in (process / "environ").read_bytes().split(b"\0"):
                return int(process.name)
    raise AssertionError("the session has no keeper")


def stop_sharing_unheard(gnome, seconds):
    """As on a busy machine: the app loses its keyboard well before the keeper learns why."""
    keeper = keeper_of(gnome)
    os.kill(keeper, signal.SIGSTOP)
    try:
        gnome.do("stop_sharing")
    finally:
        threading.Timer(seconds, os.kill, (keeper, signal.SIGCONT)).start()


def test_consent_is_asked_once_and_its_withdrawal_leaves_an_action_unknown(
    cli, write, gnome, tmp_path
):
    form = OrderForm("gtk3", tmp_path)

    def start(name, steps):
        recipe = write(f"apps: {{form: {form.app}}}\ntimeout: 2m\nsteps: {steps}", f"{name}.yaml")
        return cli.start("run", recipe, "--display", "current", "--out", tmp_path / name)

    gnome.person("allow")
    first = start("first", "[{act: click, target: Preview}, {wait_for: {file: go}}]")
    eventually(lambda: form.received("click") or first.poll() is not None, 120)
    second = start("second", "[{act: type, target: Code, value: %s, key_delay: 2s}]" % ("x" * 500))
    assert any("another run is using display wayland-test" in line for line in second.stderr)
    (tmp_path / "go").touch()
    said = first.communicate(timeout=120)[1]
    assert first.returncode == 0, said
    assert said.index(_ASKING) < said.index("taking your pointer and keyboard in 4s")
    folder = Path(gnome.env["XDG_RUNTIME_DIR"], "recipe-runner")
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700

    # Nobody is there to answer a second question.
    eventually(lambda: form.received("key") or second.poll() is not None, 120)
    stop_sharing_unheard(gnome, seconds=3)
    # If the back end crashes on that, the run may end only at its step's timeout of two minutes.
    said = second.communicate(timeout=180)[1]
    assert second.returncode == 3, said
    assert _ASKING not in said
    assert "the sharing of the screen, pointer and keyboard was stopped" in said, said
    trace = map(json.loads, (tmp_path / "second/trace.jsonl").read_text().splitlines())
    assert [event["outcome"] for event in trace if event["event"] == "outcome"] == ["unknown"]
    assert form.received("click") == ["Preview"]

    # With no keeper, the next run has to ask. It is not tried, since GNOME 43's back end can crash
    # once a session has been closed in this way. For that reason, too, this check is the last.
    [keeper] = folder.iterdir()
    assert has_ended(keeper)
