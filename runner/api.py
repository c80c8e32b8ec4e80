"""Recipe Runner from Python."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from runner.base.errors import Problem, RunnerError, Status
from runner.engine.options import Options, Screens
from runner.evidence.result import Result, refused
from runner.guard.policy import Mode
from runner.session.compiling import problems_in
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file

__all__ = ["Problem", "Result", "Status", "check", "run"]


def run(
    recipe: str | PathLike[str],
    inputs: Mapping[str, object] | None = None,
    *,
    out: str | PathLike[str] | None = None,
    screens: str = "key",
    update_golden: bool = False,
    frozen: bool = False,
    model: str | None = None,
    answers: Mapping[str, str] | None = None,
    mode: str = "auto",
    display: str = "private",
    watch: bool = False,
) -> Result:
    """Compile and run a recipe as `recipe run` does, with nobody at hand to ask.

    However the run ends, that is in the result; nothing is raised and nothing is printed.
    """
    try:
        options = Options(
            out=None if out is None else Path(out),
            screens=Screens.parse(screens),
            update_golden=update_golden,
            frozen=frozen,
            model=model,
            answers=tuple((answers or {}).items()),
            mode=Mode.parse(mode, "mode"),
        )
        hosts = DriverHosts(display, watch=watch)
    except RunnerError as error:
        return refused(error)
    with hosts:
        return run_file(Path(recipe), inputs or {}, options, hosts)


def check(recipe: str | PathLike[str]) -> list[Problem]:
    """Every problem that `recipe check` would report."""
    return problems_in(Path(recipe))
