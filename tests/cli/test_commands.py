import json
import os
import pty
import subprocess

import pytest

import runner

ECHO = """
    inputs:
      code: {default: fallback, env: THE_CODE}
      amount: {type: number, default: 1.10}
    steps: [{set: {done: true}}]
    outputs: {code: "{{ code }}", amount: "{{ amount }}"}
"""


def test_json_is_all_of_standard_output_and_is_what_python_gets(cli, write, tmp_path):
    path = write(ECHO)
    done = cli("run", path, "--json", "-i", "code=007", "--out", "kept")
    result = json.loads(done.stdout)
    assert result["outputs"] == {"code": "007", "amount": "1.10"}
    assert result == json.loads((tmp_path / "kept/result.json").read_text())
    assert "set done" in done.stderr
    assert "\x1b" not in done.stderr
    from_python = runner.run(path, {"code": "007"}).to_json()
    assert from_python | {"run_dir": None} == result | {"run_dir": None}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.yaml", "code: 0012"),
        ("in.json", '{"code": "0012"}'),
        (".env", "OTHER=1\nTHE_CODE=0012"),
    ],
)
def test_an_inputs_file_comes_after_the_flag_and_before_the_environment(
    cli, write, tmp_path, name, text
):
    (tmp_path / name).write_text(text)
    arguments = "run", write(ECHO), "--json", "--inputs", name

    def code(*more):
        return json.loads(cli(*arguments, *more, env={"THE_CODE": "env"}).stdout)["outputs"]["code"]

    assert (code(), code("-i", "code=flag")) == ("0012", "flag")


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["-i", "cod=1"], 'did you mean "code"?'),
        (["-i", "amount=lots"], "input amount"),
        (["-i", "code"], "NAME=VALUE"),
        (["--inputs", "absent.yaml"], "absent.yaml"),
        (["--display", "big"], "private, current"),
        (["--no-such-flag"], "--no-such-flag"),
    ],
)
def test_a_bad_command_line_exits_2_and_starts_nothing(cli, write, tmp_path, arguments, told):
    done = cli("run", write(ECHO), "--json", *arguments)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (2, "invalid")
    assert told in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / ".recipe/runs").exists()


def test_an_earlier_run_is_never_written_over(cli, write, tmp_path):
    cli("run", write(ECHO), "--out", "kept")
    before = (tmp_path / "kept/trace.jsonl").read_bytes()
    assert cli("run", write(ECHO), "--out", "kept").returncode == 2
    assert (tmp_path / "kept/trace.jsonl").read_bytes() == before


def test_check_reports_every_problem_of_every_recipe_in_a_folder(cli, write):
    write("steps:\n  - act: clik\n    target: Pay", "a.yaml")
    write("steps:\n  - fail: '{{ totl }}'", "b.yaml")
    write("not: a recipe", "b.lock.yaml")
    done = cli("check", ".", "--json")
    places = {(problem["file"], problem["line"]) for problem in json.loads(done.stdout)["problems"]}
    assert (done.returncode, places) == (2, {("a.yaml", 3), ("b.yaml", 3)})
    assert '"click"' in done.stderr
    assert "^" in done.stderr


def test_init_copies_examples_that_compile_and_overwrites_nothing(cli, tmp_path):
    assert cli("init").returncode == 0
    assert cli("check", "recipes").returncode == 0
    (tmp_path / "recipes/invoice.yaml").write_text("mine")
    cli("init")
    assert (tmp_path / "recipes/invoice.yaml").read_text() == "mine"
    assert (tmp_path / ".recipe").stat().st_mode & 0o777 == 0o700


def test_a_run_leaves_nothing_for_git_to_see(cli, write, tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    cli("run", write(ECHO))
    status = subprocess.check_output(["git", "status", "--porcelain"], cwd=tmp_path, text=True)
    assert status == "?? recipe.yaml\n"


def test_schema_prints_the_schema(cli):
    assert "steps" in json.loads(cli("schema").stdout)["required"]


def test_a_terminal_gets_live_progress_that_a_recipe_cannot_steer(cli, write):
    ours, theirs = pty.openpty()
    path = write('steps: [{fail: "[bold]\\e]0;owned\\a"}]')
    process = cli.start("run", path, stderr=theirs, env={"TERM": "xterm-256color"})
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError, match="Input/output"):
        while True:
            shown += os.read(ours, 4096)
    assert process.wait() == 1
    assert "✗".encode() in shown
    assert b"[bold]\\x1b]0;owned" in shown


def test_a_bug_of_ours_exits_70_with_the_traceback_in_a_file(write, monkeypatch):
    def broken(*_):
        raise ZeroDivisionError

    monkeypatch.setattr("runner.engine.scope.Scope.store", broken)
    result = runner.run(write(ECHO))
    assert result.exit_code == 70
    assert "ZeroDivisionError" in (result.run_dir / "crash.txt").read_text()
    assert "Traceback" not in str(result.error)


@pytest.mark.parametrize(
    ("name", "text"),
    [("in.yaml", "a: 1\ncode: *zebra-77"), ("in.json", '{"a": 1,\n"code": "zebra-77" "b": 2}')],
)
def test_a_broken_inputs_file_is_placed_but_never_quoted(cli, write, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    done = cli("run", write(ECHO), "--json", "--inputs", name)
    assert (done.returncode, f"{name}:2" in done.stderr) == (2, True)
    assert "zebra" not in done.stdout + done.stderr


def test_json_null_is_no_value_and_a_json_number_is_a_number(cli, write, tmp_path):
    (tmp_path / "in.json").write_text('{"code": null, "amount": 1.234}')
    done = cli("run", write(ECHO), "--json", "--inputs", "in.json")
    assert json.loads(done.stdout)["outputs"] == {"code": "fallback", "amount": "1.234"}


def test_output_that_nobody_reads_does_not_change_the_exit_code(cli, write):
    path = write("steps: [{act: run, value: [sleep, '60'], timeout: 50ms}]")
    reading, writing = os.pipe()
    os.close(reading)
    assert cli.start("run", path, "--json", stdout=writing, stderr=writing).wait() == 3
    os.close(writing)
