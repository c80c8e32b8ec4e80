import re

import pytest

from runner.cli import main, run
from runner.session.compiling import compile_text
from tests.docs.pages import FENCE, ROOT

PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("benchmarks/**/*.md")),
]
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


def test_the_readme_links_to_every_page_of_the_manual():
    linked = re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text())
    assert {page.name for page in ROOT.glob("docs/*.md")} == set(linked)
