import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from runner.display import daemon_protocol
from runner.display.persistent import client
from tests.support.waiting import assert_all_end, descendants, eventually, is_running

# Says its process id, then stays, with no need of the display.
STAY = "echo $$; exec sleep 600"


@pytest.fixture(autouse=True)
def _stopped_afterwards(_own_settings):
    yield
    client.stop()


@pytest.fixture
def desktop():
    return client.start()[0]


def files_of(desktop):
    number = desktop.display[1:]
    return [
        Path(desktop.env["XDG_RUNTIME_DIR"]).parent,
        Path(f"/tmp/.X11-unix/X{number}"),
        Path(f"/tmp/.X{number}-lock"),
        daemon_protocol.folder() / daemon_protocol.SOCKET,
    ]


def test_starts_at_once_share_one_desktop_that_only_its_owner_reaches(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ("longer than a socket's path " * 5)))
    starts = [cli.start("desktop", "start") for _ in range(3)]
    said = [start.communicate() for start in starts]
    status = cli("desktop", "status", "--json")
    assert status.returncode == 0
    assert [out for out, _ in said] == [json.loads(status.stdout)["display"] + "\n"] * 3
    assert sorted(err.split(";")[0] for _, err in said) == [*["already running"] * 2, "started"]
    for path in (
        daemon_protocol.folder().parent,
        daemon_protocol.folder(),
        *daemon_protocol.folder().iterdir(),
    ):
        assert not path.stat().st_mode & 0o077


def test_without_a_desktop_status_and_exec_say_so(cli):
    status = cli("desktop", "status", "--json")
    assert (status.returncode, json.loads(status.stdout)["running"]) == (5, False)
    refused = cli("desktop", "exec", "--", "true")
    assert refused.returncode == 5
    assert "recipe desktop start" in refused.stderr


def test_a_start_that_fails_says_why_and_leaves_nothing(cli):
    failed = cli("desktop", "start", env={"PATH": "/nowhere"})
    assert failed.returncode == 5
    assert "apt-get install xvfb" in failed.stderr
    eventually(lambda: not list(daemon_protocol.folder().iterdir()))


def test_exec_passes_on_streams_folder_variables_and_exit_code(cli, desktop, tmp_path):
    script = 'xdpyinfo >/dev/null && cat && pwd && echo "$RECIPE_LEDGER" >&2; exit 7'
    command = cli.start(
        *("desktop", "exec", "--", "sh", "-c", script),
        stdin=subprocess.PIPE,
        env={"RECIPE_LEDGER": "books.sqlite"},
    )
    assert command.communicate("typed\n") == (f"typed\n{tmp_path}\n", "books.sqlite\n")
    assert command.returncode == 7
    assert client.execute(["no-such-program"]) == 127
    assert client.execute(["sh", "-c", "kill -TERM $$"]) == 128 + signal.SIGTERM


def test_a_command_ends_when_its_exec_does(cli, desktop):
    command = cli.start("desktop", "exec", "--", "sh", "-c", STAY)
    pid = int(command.stdout.readline())
    command.kill()
    eventually(lambda: not is_running(pid))
    assert client.status() == desktop


def test_a_run_attaches_to_an_app_that_outlives_it(cli, desktop, write, tmp_path):
    note = tmp_path / "note.txt"
    note.touch()
    home = {name: str(tmp_path) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    app = cli.start("desktop", "exec", "--", "mousepad", "--disable-server", note, env=home)
    recipe = write("""
        apps: {editor: {attach: mousepad}}
        steps:
          - {act: fill, target: {role: textbox}, value: Café Marigold}
          - {act: menu, value: [File, Save], expect: {file: note.txt, text: Café Marigold}}
    """)
    run = cli("run", recipe, "--display", desktop.display, env={"DISPLAY": desktop.display})
    assert run.returncode == 0, run.stderr
    assert note.read_text() == "Café Marigold"
    assert "taking your pointer" not in run.stderr
    assert app.poll() is None


@pytest.mark.parametrize("then", ["editor", "other"])
def test_a_dead_server_comes_back_on_its_number_and_the_run_on_it_fails(
    cli, desktop, write, tmp_path, then
):
    recipe = write(f"""
        apps:
          editor: {{launch: [mousepad, --disable-server]}}
          other: {{launch: [mousepad, --disable-server]}}
        steps:
          - {{act: fill, app: editor, target: {{role: textbox}}, value: before}}
          - {{act: run, value: [sh, -c, "kill -KILL {desktop.server_pid}"]}}
          - {{act: run, value: [{sys.executable}, -m, runner, desktop, status]}}
          - {{act: fill, app: {then}, target: {{role: textbox}}, value: after}}
          - {{act: write, file: went-on.txt, value: "yes"}}
    """)
    run = cli("run", recipe, "--display", desktop.display)
    assert run.returncode in (1, 5), run.stderr
    assert not (tmp_path / "went-on.txt").exists()
    again = client.status()
    assert (again.display, again.restarts) == (desktop.display, 1)
    assert client.execute(["xprop", "-root", "AT_SPI_BUS"]) == 0


def test_a_number_taken_meanwhile_is_left_to_its_new_owner(desktop):
    lock = Path(f"/tmp/.X{desktop.display[1:]}-lock")
    os.kill(desktop.keeper_pid, signal.SIGSTOP)
    try:
        os.kill(desktop.server_pid, signal.SIGKILL)
        eventually(lambda: not any(path.exists() for path in files_of(desktop)[1:3]))
        lock.write_text("another's")
    finally:
        os.kill(desktop.keeper_pid, signal.SIGCONT)
    try:
        eventually(lambda: client.status().restarts)
        assert client.status().display != desktop.display
        assert lock.read_text() == "another's"
    finally:
        lock.unlink()


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_nothing_is_left_behind(cli, desktop, ending):
    started = cli("desktop", "exec", "--", "sh", "-c", "setsid sleep 600 >&- 2>&- & echo $!")
    processes = descendants(desktop.keeper_pid)
    assert {int(started.stdout), desktop.server_pid} <= {pid for pid, _ in processes}
    if ending == "stop":
        assert cli("desktop", "stop").returncode == 0
        assert not any(is_running(pid) for pid, _ in processes)
    else:
        os.kill(desktop.keeper_pid, signal.SIGKILL)
        assert_all_end(processes)
    assert not [path for path in files_of(desktop) if path.exists()]
    assert client.status() is None


def test_what_a_power_cut_leaves_stops_nothing_and_blocks_nothing():
    def leave_socket():
        with socket.socket(socket.AF_UNIX) as stale, daemon_protocol.address() as address:
            stale.bind(address)

    daemon_protocol.folder().mkdir(parents=True)
    leave_socket()
    assert client.stop() is False
    assert not list(daemon_protocol.folder().iterdir())
    leave_socket()
    assert client.start()[1]
