"""Keeps an agent's files inside the project, and its recipes away from the rest of the machine."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from runner.base.errors import Invalid, NeedsHuman
from runner.base.files import from_folder
from runner.language.plan import Plan


def inside(path: str, root: Path) -> Path:
    try:
        file = from_folder(root, path).resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise Invalid(f"{path!r} is not a path") from error
    if not file.is_relative_to(root):
        raise NeedsHuman(f"{path} is outside the project", f"the project is {root}")
    return file


def recipe_path(path: str, root: Path) -> Path:
    """Hidden folders hold what other tools run, such as CI workflows and hooks."""
    file = inside(path, root)
    if any(part.startswith(".") for part in file.relative_to(root).parts):
        raise NeedsHuman(f"{path} is hidden, or in a hidden folder")
    if file.suffix not in (".yaml", ".yml") or file.stem.endswith(".lock"):
        raise Invalid(f"{path} is not a recipe's name, which ends in .yaml and is no lock file's")
    return file


def confined(plan: Plan, given: Mapping[str, str], root: Path) -> Iterator[tuple[str, str]]:
    """The inputs, with each that names a file held to the project."""
    for each in plan.with_used():
        for name, declared in each.inputs.items():
            if declared.env and not declared.secret:
                raise NeedsHuman(f"input {name} would show {declared.env}, as it is not secret")
    for name, value in given.items():
        names_file = name in plan.inputs and plan.inputs[name].type in ("path", "table")
        yield name, str(inside(value, root)) if names_file else value
