"""Finding the recipes that a command line names, and listing their problems."""

from collections.abc import Iterable
from pathlib import Path

from runner.base.errors import Invalid, Problem, RunnerError
from runner.language.diagnostics import BadRecipe

_SUFFIXES = (".yaml", ".yml")


def problems_in(path: Path) -> list[Problem]:
    from runner.language.compiler import compile_file

    try:
        compile_file(path)
    except RunnerError as error:
        return problems_of(error)
    return []


def recipes_in(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the recipes directly in it, lock files aside."""
    recipes = []
    for path in paths:
        if not path.is_dir():
            recipes.append(path)
            continue
        inside = [
            file
            for file in sorted(path.iterdir())
            if file.suffix in _SUFFIXES and not file.stem.endswith(".lock") and file.name[0] != "."
        ]
        if not inside:
            raise Invalid(f"there is no recipe in {path}", "recipe init copies some examples")
        recipes += inside
    return recipes


def problems_of(error: RunnerError) -> list[Problem]:
    if isinstance(error, BadRecipe):
        return [Problem(each.message, tuple(each.hints), each.at) for each in error.diagnostics]
    return [Problem.of(error)]
