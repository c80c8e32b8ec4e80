"""Finding the recipes that a command line names."""

from collections.abc import Iterable
from pathlib import Path

from runner.base.errors import Invalid

_SUFFIXES = (".yaml", ".yml")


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
