import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from runner.base.bundled import bundled
from runner.cli import init
from runner.cli.hook import is_recipe
from runner.llm.lockfile import digests
from runner.session.compiling import compile_text

HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


def initialise(folder):
    init.command.main([str(folder)], standalone_mode=False)


def test_every_copied_recipe_leads_an_editor_to_the_schema(tmp_path):
    initialise(tmp_path)
    settings = json.loads((tmp_path / ".vscode/settings.json").read_text())
    [schema] = [(tmp_path / name).resolve() for name in settings["yaml.schemas"]]
    assert schema.read_bytes() == (bundled("schemas") / "recipe.schema.json").read_bytes()
    for copy in (tmp_path / "recipes").rglob("*.yaml"):
        original = (bundled("recipes") / copy.relative_to(tmp_path / "recipes")).read_text()
        if copy.stem.endswith(".lock"):
            assert copy.read_text() == original
            continue
        line, rest = copy.read_text().split("\n", 1)
        assert rest == original
        named = re.fullmatch(r"# yaml-language-server: \$schema=(.+)", line)[1]
        assert (copy.parent / named).resolve() == schema


def test_the_schema_line_leaves_locked_steps_locked(tmp_path):
    text = (
        "version: 1\napps: {portal: {url: 'http://127.0.0.1/'}}\n"
        "steps: [{act: click, target: Save, fuzzy: the button that saves}]\n"
    )
    line = "# yaml-language-server: $schema=../schemas/recipe.schema.json\n"
    plans = [compile_text(source, tmp_path / "a.yaml") for source in (text, line + text)]
    before, after = ([*digests(plan).values()] for plan in plans)
    assert before == after != []


@pytest.mark.parametrize("own", [[], [".vscode/settings.json", "recipes/.gitignore"]])
def test_output_is_ignored_by_git_and_own_settings_are_kept(tmp_path, own):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    for name in own:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("mine")
    initialise(tmp_path)
    asked = ["git", "check-ignore", "recipes/output/books.xhb", "recipes/invoice.yaml"]
    assert subprocess.check_output(asked, cwd=tmp_path) == b"recipes/output/books.xhb\n"
    assert all((tmp_path / name).read_text() == "mine" for name in own)


def test_bash_completes_commands_options_and_choices():
    script = """
        eval "$(recipe completion bash)"
        function=$(complete -p recipe | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        offer() {
            COMP_WORDS=(recipe "$@") COMP_CWORD=$# COMPREPLY=()
            $function recipe
            echo "${COMPREPLY[*]}"
        }
        offer doc; offer desktop sta; offer run --mode re
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    offered = subprocess.check_output(["bash", "-c", script], env=os.environ | {"PATH": path})
    assert offered.decode().splitlines() == ["doctor", "start status", "read-only"]


def test_the_hook_checks_recipes_and_passes_over_the_rest(tmp_path):
    others = {
        "a.lock.yaml": "version: 1\nsteps: {}\n",
        "pipeline.yml": "steps:\n  - script: make\n",
        "build.yml": "version: '1.0'\nsteps: {}\n",
        "hosting.yml": "version: 1\nfrontend: {}\n",
    }
    broken = {
        "wrong.yaml": "version: 1\nsteps: [{act: clik}]\n",
        "torn.yaml": "version: 1\nsteps: [\n",
    }
    for name, text in (others | broken).items():
        (tmp_path / name).write_text(text)
    [hook] = YAML().load(HOOKS)
    argv = [sys.executable, *shlex.split(hook["entry"])[1:], *others]
    assert subprocess.run(argv, cwd=tmp_path, check=False).returncode == 0
    done = subprocess.run([*argv, *broken], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert set(re.findall(r"^([\w.]+):\d+:", done.stderr, re.MULTILINE)) == broken.keys()


def test_the_hook_knows_every_example_for_a_recipe():
    examples = [path for path in bundled("recipes").rglob("*.yaml") if ".lock" not in path.name]
    assert examples
    assert all(map(is_recipe, examples))
