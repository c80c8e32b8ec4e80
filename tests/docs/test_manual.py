import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from runner.cli import main, run
from runner.language.compiler import compile_text

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("benchmarks/**/*.md")]
FENCE = re.compile(
    r"(?:Save this as `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE
)
RECIPES = [
    pytest.param(text, id=f"{page.name}-{number}")
    for page in PAGES
    for number, (_, language, text) in enumerate(FENCE.findall(page.read_text()))
    if language == "yaml" and re.search(r"^version: 1$.*^steps:", text, re.DOTALL | re.MULTILINE)
]


@pytest.mark.parametrize("text", RECIPES)
def test_every_recipe_in_the_manual_compiles(text):
    assert compile_text(text, ROOT / "recipes/from-the-manual.yaml").steps


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", page.read_text())
    ):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings)


def test_the_reference_names_every_command_and_option():
    reference = (ROOT / "docs/commands.md").read_text()
    options = [name for parameter in run.command.params[1:] for name in parameter.opts]
    wanted = [*(f"`recipe {name}" for name in main.COMMANDS), *(f"`{name}" for name in options)]
    assert [name for name in wanted if name not in reference] == []


def test_the_tutorial_works_word_for_word_in_an_empty_folder(tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for name, language, text in FENCE.findall((ROOT / "docs/tutorial.md").read_text()):
        if name:
            (tmp_path / name).write_text(text)
        for line in text.splitlines() if language == "text" else ():
            assert line in printed
        for command in re.findall(r"^\$ (.*)", text, re.MULTILINE) if language == "console" else ():
            env |= dict(re.findall(r"^export (\w+)=(.*)", command))
            done = subprocess.run(
                ["sh", "-c", command], cwd=tmp_path, env=env, capture_output=True, text=True
            )
            printed = done.stdout + done.stderr
            assert done.returncode == ("# exits 1" in command), printed
    assert (tmp_path / "recipes/output/portal/entered.jsonl").read_text().count("\n") == 2
