"""The real command, ended at awkward moments or short of a program."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conformance.order_form import OrderForm, toolkit_python
from tests.support.waiting import assert_all_end, descendants, eventually

_BOTH_KINDS = """
apps:
  page: %(page)s
  window: %(window)s
timeout: 2m
steps:
  - {act: click, target: Save all, app: page}
  - {act: fill, target: Customer, value: Acme, app: window}
  - %(last)s
"""
_LAST_STEPS = {
    "waiting": "{wait_for: Never, app: window, description: The long wait}",
    "page click": "{act: click, target: Preview, expect: Never, app: page}",
    "window click": "{act: click, target: Preview, expect: Never, app: window}",
}
_ONE_WINDOW = """
apps:
  window: %(window)s
timeout: 30s
steps:
  - {act: fill, target: Customer, value: %(customer)s}
  - {act: click, target: Preview}
  - {wait_for: {file: go}, timeout: 2m}
  - {act: click, target: Save, expect: {text: "Status: Saved 1"}}
"""


def command_lines(pid):
    lines = []
    for child, _ in descendants(pid):
        with contextlib.suppress(OSError):
            lines.append(Path(f"/proc/{child}/cmdline").read_text().split("\0"))
    return lines


def server_of(pid):
    """The display and the cookie file of the Xvfb that this process started."""
    servers = [line for line in command_lines(pid) if line[0] == "Xvfb"]
    return servers and (servers[0][1], Path(servers[0][servers[0].index("-auth") + 1]))


@pytest.mark.parametrize(
    ("ending", "moment", "code"),
    [
        ("SIGINT", "waiting", 130),
        ("SIGINT", "page click", 3),
        ("SIGTERM", "starting", 130),
        ("SIGTERM", "window click", 3),
        ("SIGKILL", "starting", -9),
        ("SIGKILL", "page click", -9),
    ],
)
def test_a_signal_leaves_no_process_and_a_readable_trace(
    cli, write, tmp_path, ending, moment, code
):
    page, window = OrderForm("html", tmp_path), OrderForm("gtk3", tmp_path)
    last = _LAST_STEPS.get(moment, _LAST_STEPS["waiting"])
    second = "{launch: [sleep, 600], startup: 2m}" if moment == "starting" else window.app
    recipe = write(_BOTH_KINDS % {"page": page.app, "window": second, "last": last})
    trace = tmp_path / "out/trace.jsonl"
    process = cli.start("run", recipe, "--out", trace.parent, start_new_session=True)
    reached = {
        "starting": lambda: "sleep" in (Path(line[0]).name for line in command_lines(process.pid)),
        "waiting": lambda: "The long wait" in trace.read_text(),
        "page click": lambda: "Preview" in page.received("click"),
        "window click": lambda: "Preview" in window.received("click"),
    }
    display, cookie = eventually(lambda: server_of(process.pid))
    eventually(reached[moment])
    started = descendants(process.pid)
    # A terminal sends Ctrl+C to the whole process group.
    (os.killpg if ending == "SIGINT" else os.kill)(process.pid, signal.Signals[ending])
    _, errors = process.communicate(timeout=60)
    assert process.returncode == code, errors
    assert "Traceback" not in errors
    assert_all_end(started)
    assert not Path(f"/tmp/.X11-unix/X{display[1:]}").exists()
    assert not cookie.parent.parent.exists()
    assert [json.loads(line) for line in trace.read_text().splitlines()]
    assert (page.received("click") + window.received("click")).count("Preview") == (
        "click" in moment
    )


def test_four_runs_get_four_displays_and_one_can_be_killed(cli, write, tmp_path):
    runs = {}
    for name in ("north", "east", "south", "west"):
        (tmp_path / name).mkdir()
        form = OrderForm("gtk3", tmp_path / name)
        recipe = write(_ONE_WINDOW % {"window": form.app, "customer": name}, f"{name}.yaml")
        runs[name] = form, cli.start("run", recipe)
    eventually(lambda: all(form.received("click") for form, _ in runs.values()))
    assert len({server_of(process.pid)[0] for _, process in runs.values()}) == 4
    _, victim = runs.pop("east")
    started = descendants(victim.pid)
    victim.kill()
    assert_all_end(started)
    (tmp_path / "go").touch()
    for name, (form, process) in runs.items():
        _, errors = process.communicate(timeout=60)
        assert process.returncode == 0, errors
        assert form.saved() == [{"customer": name}]


def test_a_run_works_under_xvfb_run(write, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    recipe = write(_ONE_WINDOW % {"window": form.app, "customer": "Acme"})
    (tmp_path / "go").touch()
    command = ["xvfb-run", "-a", sys.executable, "-m", "runner", "run", recipe]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert form.saved() == [{"customer": "Acme"}]


@pytest.mark.parametrize(
    ("absent", "app", "package"),
    [
        ("chromium", "{url: about:blank}", "chromium"),
        ("Xvfb", "{launch: [mousepad]}", "xvfb"),
        ("homebank", "{launch: [homebank]}", "homebank"),
    ],
)
def test_a_missing_program_exits_5_with_the_install_command(
    cli, write, tmp_path, absent, app, package
):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in {"Xvfb", "dbus-daemon", "dbus-send", "openbox", "mousepad"} - {absent}:
        (programs / name).symlink_to(shutil.which(name))
    recipe = write(f"apps: {{main: {app}}}\nsteps: [expect: Anything]")
    done = cli(
        "run", recipe, env={"PATH": str(programs), "PLAYWRIGHT_BROWSERS_PATH": str(programs)}
    )
    assert done.returncode == 5, done.stderr
    assert f"apt-get install {package}" in done.stderr


def test_a_python_without_pyatspi_exits_5_with_the_install_command(cli, write, tmp_path):
    bare = tmp_path / "python3"
    bare.write_text(f'#!/bin/sh\nexec {toolkit_python()} -S "$@"\n')
    bare.chmod(0o755)
    recipe = write("apps: {main: {launch: [mousepad]}}\nsteps: [expect: Anything]")
    done = cli("run", recipe, env={"RECIPE_ATSPI_PYTHON": str(bare)})
    assert done.returncode == 5, done.stderr
    assert "apt-get install python3-pyatspi" in done.stderr


def test_an_app_runs_on_a_display_given_by_number(cli, write, tmp_path, desktop):
    form = OrderForm("qt", tmp_path)
    recipe = write(_ONE_WINDOW % {"window": form.app, "customer": "Acme"})
    (tmp_path / "go").touch()
    env = {"XAUTHORITY": desktop.env["XAUTHORITY"]}
    done = cli("run", recipe, "--display", desktop.display, env=env)
    assert done.returncode == 0, done.stderr
    assert form.saved() == [{"customer": "Acme"}]
    assert desktop.alive()
    announced = subprocess.check_output(
        ["xprop", "-root", "AT_SPI_BUS"], env=desktop.env, text=True
    )
    assert desktop.accessibility_bus in announced
