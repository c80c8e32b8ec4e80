import textwrap

import pytest

from runner.language.diagnostics import BadRecipe
from runner.session.compiling import compile_text

HEAD = 'version: 1\napps: {site: {url: "http://127.0.0.1/"}}\n'


@pytest.fixture
def plan_of(tmp_path):
    """Compiles the rest of a recipe that has a version and a browser app."""

    def plan_of(text, **options):
        return compile_text(HEAD + textwrap.dedent(text), tmp_path / "recipe.yaml", **options)

    return plan_of


@pytest.fixture
def problems_of(plan_of):
    def problems_of(text):
        with pytest.raises(BadRecipe) as caught:
            plan_of(text)
        return caught.value.diagnostics

    return problems_of
