"""From a recipe's file to its result. Imports little, so that the browser can start first."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from runner.engine.hosts import Hosts
from runner.engine.options import Options
from runner.errors import Invalid, RunnerError
from runner.evidence.events import Problem
from runner.evidence.result import Result
from runner.evidence.stream import Listener

if TYPE_CHECKING:
    from runner.language.plan import Plan

_SUFFIXES = (".yaml", ".yml")


def run_file(
    path: Path,
    given: Mapping[str, object],
    options: Options,
    hosts: Hosts,
    listeners: Iterable[Listener] = (),
) -> Result:
    warm_up_for(path, hosts)
    plan = compiled(path)
    if isinstance(plan, Result):
        return plan
    from runner.engine.session import execute

    return execute(plan, given, options, hosts, listeners=listeners)


def warm_up_for(path: Path, hosts: Hosts) -> None:
    """A guess from the raw text, so that starting the usual browser overlaps compiling."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                text = file.read(100_000)
            if re.search(rb"\burl\s*:", text) and not re.search(rb"\b(cdp|profile|browser):", text):
                hosts.warm_up()


def compiled(path: Path) -> Plan | Result:
    """The plan, or the result of a run that is refused: the first problem, then the others."""
    from runner.language.compiler import compile_file

    try:
        return compile_file(path)
    except RunnerError as error:
        first, *others = _problems(error)
        hints = (*first.hints, *(f"also {other}" for other in others))
        return Result(status=error.status, error=Problem(first.message, hints, first.at))


def problems_in(path: Path) -> list[Problem]:
    from runner.language.compiler import compile_file

    try:
        compile_file(path)
    except RunnerError as error:
        return _problems(error)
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


def _problems(error: RunnerError) -> list[Problem]:
    from runner.language.diagnostics import BadRecipe

    if isinstance(error, BadRecipe):
        return [Problem(each.message, tuple(each.hints), each.at) for each in error.diagnostics]
    return [Problem.of(error)]
