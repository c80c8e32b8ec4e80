import re

import click
import pytest

from runner.cli.main import COMMANDS, recipe

WITH_PIN = """
    inputs: {pin: {type: number, secret: true}}
    steps: [{set: {done: true}}]
"""


def web_recipe(write, site, inputs="{}"):
    site.pages["/"] = "Hi"
    return write(f"""
        inputs: {inputs}
        apps: {{web: {{url: "{site.url}"}}}}
        steps: [{{expect: Hi}}]
    """)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_verbose(name):
    command = recipe.get_command(click.Context(recipe), name)
    for each in (command, *getattr(command, "commands", {}).values()):
        assert [option.name for option in each.params].count("verbose") == 1


@pytest.mark.parametrize("words", [("--verbose", "ledger"), ("ledger", "--verbose")])
def test_verbose_shows_causes_and_timings_on_standard_error(cli, tmp_path, words):
    (tmp_path / "ledger").write_text("not a database, though long enough to be read as one")
    env = {"RECIPE_LEDGER": str(tmp_path / "ledger")}
    done = cli(*words, env=env)
    assert (done.returncode, done.stdout) == (5, "")
    assert "caused by sqlite3.DatabaseError: file is not a database" in done.stderr
    assert "the command took" in done.stderr
    assert "caused by" not in cli("ledger", env=env).stderr


def test_the_workers_of_jobs_are_verbose_too(cli, write, site, tmp_path):
    (tmp_path / "rows.csv").write_text("name\nAnn\nBob\n")
    path = web_recipe(write, site, "{name: {type: string}}")
    done = cli("run", path, "--each", "rows.csv", "--jobs", "2", "--verbose")
    assert done.returncode == 0, done.stderr
    assert len(set(re.findall(r"\[(\d+)\] \S+ opening app web took", done.stderr))) == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.env", 'PIN="hunter22\n'),
        ("in.env", "PIN hunter22\n"),
        ("in.yaml", "pin: [hunter22\n"),
        ("in.yaml", "pin: *hunter22\n"),
        ("in.json", '{"pin": hunter22}'),
    ],
)
def test_a_bad_line_of_an_inputs_file_is_not_shown(cli, write, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    done = cli("run", write(WITH_PIN), "--inputs", name, "--verbose")
    assert done.returncode == 2
    assert "the command was refused" in done.stderr
    assert "hunter22" not in done.stderr


@pytest.mark.parametrize("pair", ["pin=hunter22", "hunter22", "pim=hunter22"])
def test_an_input_that_cannot_be_bound_is_not_shown(cli, write, pair):
    done = cli("run", write(WITH_PIN), "-i", pair, "--verbose")
    assert done.returncode == 2
    assert "the command took" in done.stderr
    assert "hunter22" not in done.stderr


def test_the_password_of_a_malformed_ledger_url_is_not_shown(cli):
    done = cli("ledger", "--verbose", env={"RECIPE_LEDGER": "postgresql://a:hunter%zz@127.0.0.1/b"})
    assert "caused by psycopg.ProgrammingError: invalid percent-encoded token" in done.stderr
    assert "hunter" not in done.stderr


@pytest.mark.parametrize("command", ["run", "doctor"])
def test_a_missing_node_program_is_named(cli, write, site, tmp_path, command):
    node = tmp_path / "no-such-node"
    arguments = [web_recipe(write, site)] if command == "run" else []
    done = cli(command, *arguments, env={"PLAYWRIGHT_NODEJS_PATH": str(node)})
    said = done.stdout + done.stderr
    assert done.returncode == 5
    assert f"{node}, which PLAYWRIGHT_NODEJS_PATH names: No such file or directory" in said
    assert "recipe doctor" not in said


def test_a_browser_that_ends_as_it_starts_is_quoted(cli, write, site, tmp_path):
    chromium = tmp_path / "chromium"
    chromium.write_text("#!/bin/sh\necho 'libnss3.so: cannot open shared object' >&2\nexit 127\n")
    chromium.chmod(0o755)
    done = cli("run", web_recipe(write, site), env={"PATH": str(tmp_path)})
    assert done.returncode == 5
    assert "it said: libnss3.so: cannot open shared object" in done.stderr
