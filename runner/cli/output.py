"""How a command tells its result."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from runner.errors import RunnerError

if TYPE_CHECKING:
    from runner.evidence.console import Console
    from runner.evidence.result import Result


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def tell_result(
    result: Result, console: Console, flags: dict[str, Any], *, name: str, seconds: float
) -> None:
    console.conclude(result)
    if flags["as_json"]:
        print_json(result.to_json())
    if flags["junit"]:
        from runner.evidence.junit import Case, write_junit

        case = Case(name=name, group=Path(name).stem, result=result, seconds=seconds)
        # The run is over, and its exit code must still say how it ended.
        try:
            write_junit(flags["junit"], [case])
        except (RunnerError, OSError) as error:
            console.say((f"warning: cannot write {flags['junit']}: {error}", "yellow"))
