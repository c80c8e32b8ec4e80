"""Rules of docs/architecture.md that no linter checks."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

from runner.language.verbs import Access
from runner.steps.verb_spec import VerbSpec
from runner.steps.verbs import VERBS

SOURCE = Path(__file__).parents[1] / "runner"


def test_a_class_name_has_one_meaning():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(path.relative_to(SOURCE)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_a_verb_must_say_who_may_use_it():
    with pytest.raises(TypeError, match="access"):
        VerbSpec(name="wipe")


def test_only_an_author_may_use_a_verb_that_reaches_past_the_screen():
    past_the_screen = [v for v in VERBS.values() if not (v.requires and v.requires.on_screen)]
    assert past_the_screen
    assert {verb.access for verb in past_the_screen} == {Access.AUTHOR}
