import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from runner.base.clock import Deadline
from runner.process import supervisor as supervisor_module
from tests.support.waiting import assert_all_end, descendants, eventually, is_running, soon

# Prints the id of a grandchild that has left its parent and session, and ignores SIGTERM.
DAEMONISE = """(setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' &)"""
RUNNER = f"""
import signal, sys
from runner.base.clock import Deadline
from runner.process.supervisor import Supervisor

signal.signal(signal.SIGINT, lambda *_: None)
supervisor = Supervisor()
child = supervisor.spawn(["sh", "-c", {DAEMONISE!r} + "; sleep 600"])
while not child.output():
    child.wait(Deadline.after(0.01))
print(supervisor.temp_dir(), flush=True)
sys.stdin.readline()
print(child.wait(Deadline.after(0.2)), flush=True)
supervisor.close()
"""


@pytest.fixture(params=["subreapers", "process groups"])
def anywhere(request, monkeypatch, supervisor):
    """The supervisor as on Linux, and as on systems that have no subreapers."""
    monkeypatch.setattr(supervisor_module, "_HAS_SUBREAPERS", request.param == "subreapers")
    return supervisor


@pytest.fixture
def runner():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", RUNNER], start_new_session=True, **pipes) as made:
        yield made


def test_a_program_gets_its_folder_environment_and_descriptors(anywhere, tmp_path):
    reader, writer = os.pipe()
    script = f'pwd; cat; echo "$WORD" >&2; echo "$1" >/dev/fd/{writer}; exit 7'
    env = {"PATH": os.environ["PATH"], "WORD": "żółć"}
    child = anywhere.spawn(
        ["sh", "-c", script, "sh", "a b"], cwd=tmp_path, env=env, pass_fds=[writer]
    )
    os.close(writer)
    with os.fdopen(reader) as pipe:
        assert pipe.read() == "a b\n"
    assert (child.wait(soon()), child.output(), child.errors()) == (7, f"{tmp_path}\n", "żółć\n")


def test_a_program_that_cannot_start_raises_the_reason(anywhere, tmp_path):
    (tmp_path / "text").write_text("")
    with pytest.raises(FileNotFoundError, match="no-such-program"):
        anywhere.spawn(["no-such-program"])
    with pytest.raises(PermissionError):
        anywhere.spawn(["./text"], cwd=tmp_path)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        anywhere.spawn(["true"], cwd=tmp_path / "nowhere")


def test_closing_ends_programs_with_their_children_and_removes_folders(anywhere):
    folder = anywhere.temp_dir()
    child = anywhere.spawn(["sh", "-c", "sleep 600 & echo $!; wait"])
    grandchild = int(eventually(child.output))
    assert child.wait(Deadline.after(0.01)) is None
    assert child.owns(grandchild)
    started = descendants(child.pid)
    anywhere.close()
    assert child.poll() is not None
    assert not folder.parent.exists()
    assert_all_end(started)


def test_keys_for_a_model_are_not_passed_on(supervisor, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "RECIPE_LEDGER"):
        monkeypatch.setenv(name, "withheld")
    monkeypatch.setenv("ORDINARY", "passed on")
    child = supervisor.spawn(["env"])
    child.wait(soon())
    assert "ORDINARY=passed on" in child.output()
    assert "withheld" not in child.output()


def test_a_daemon_still_belongs_to_the_program_that_started_it(supervisor):
    child, other = supervisor.spawn(["sh", "-c", DAEMONISE]), supervisor.spawn(["sleep", "600"])
    daemon = int(eventually(child.output))
    assert child.wait(soon()) == 0
    assert child.alive()
    assert child.owns(daemon)
    assert not other.owns(daemon)
    assert not child.owns(os.getpid())
    child.stop()
    assert not is_running(daemon)
    assert is_running(other.pid)


def test_programs_outlive_the_threads_that_started_them(supervisor):
    with ThreadPoolExecutor(8) as pool:
        scripts = [f"echo {n}; exec sleep 600" for n in range(16)]
        children = list(pool.map(lambda script: supervisor.spawn(["sh", "-c", script]), scripts))
    assert [int(eventually(child.output)) for child in children] == list(range(16))
    assert all(child.poll() is None for child in children)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_nothing_is_left_after_the_runner_is_killed(runner, kill):
    folder = Path(runner.stdout.readline().strip())
    (folder / "locked").mkdir()
    (folder / "locked/file").touch()
    (folder / "locked").chmod(0o500)
    started = descendants(runner.pid)
    assert len(started) >= 4
    kill(runner.pid, signal.SIGKILL)
    assert_all_end(started)
    assert not folder.parent.exists()


def test_ctrl_c_reaches_the_runner_alone(runner):
    runner.stdout.readline()
    os.killpg(runner.pid, signal.SIGINT)
    assert runner.communicate("\n")[0] == "None\n"
