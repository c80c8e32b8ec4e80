import gc
import os
import re
import subprocess
import sys
from textwrap import dedent

import pytest

from runner.engine import interrupts
from runner.engine.options import Options
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file
from tests.support.site import Site

RECIPE = [sys.executable, "-m", "runner"]
# Most users have only Chromium itself, so that is what the tests drive unless they are told to.
_SHELL = "RECIPE_HEADLESS_SHELL"
os.environ.setdefault(_SHELL, "off")


def pytest_collection_finish():
    """The garbage collector would walk all the collected tests, and stop every thread meanwhile.

    On a busy machine that takes seconds, which is the whole timeout of some steps.
    """
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path_factory):
    """No test sees the settings, keys or pause of whoever runs it, nor those of another test."""
    for name in os.environ.keys() - {_SHELL}:
        if name.startswith(("RECIPE_", "ANTHROPIC_", "OPENAI_", "GITHUB_")) or name in (
            "CI",
            "WAYLAND_DISPLAY",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def hosts():
    with DriverHosts() as shared:
        yield shared


@pytest.fixture
def site():
    server = Site()
    yield server
    server.close()


@pytest.fixture
def write(tmp_path):
    """Writes a recipe into the test's own project, and returns its path."""
    (tmp_path / ".recipe").mkdir(exist_ok=True)

    def write(text, name="recipe.yaml"):
        text = dedent(text).lstrip("\n")
        if not re.search(r"^version:", text, re.MULTILINE):
            text = f"version: 1\n{text}"
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def run(write, hosts):
    """Runs a recipe's text, or a path, in this process. The keywords are those of `Options`."""

    def run(recipe, inputs=None, **options):
        path = write(recipe) if isinstance(recipe, str) else recipe
        if isinstance(options.get("answers"), dict):
            options["answers"] = tuple(options["answers"].items())
        result = run_file(path, inputs or {}, Options(**options), hosts)
        if interrupts.received.is_set():
            raise KeyboardInterrupt
        if result.run_dir and (result.run_dir / "crash.txt").exists():
            pytest.fail((result.run_dir / "crash.txt").read_text(), pytrace=False)
        return result

    return run


@pytest.fixture
def cli(tmp_path):
    """Runs the real command. `cli.start` takes the same arguments and returns the process."""

    def start(*arguments, env=None, cwd=tmp_path, **popen):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [*RECIPE, *map(str, arguments)],
            cwd=cwd,
            env=os.environ | (env or {}),
            text=True,
            **pipes | popen,
        )
        started.append(process)
        return process

    def cli(*arguments, **keywords):
        process = start(*arguments, **keywords)
        stdout, stderr = process.communicate(timeout=240)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    started = []
    cli.start = start
    yield cli
    for process in started:
        process.kill()
        process.wait()
