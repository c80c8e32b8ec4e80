"""How a command tells its result."""

from __future__ import annotations

import json
import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from runner.base.errors import RunnerError

if TYPE_CHECKING:
    from runner.evidence.console import Console
    from runner.evidence.result import Result

logger = logging.getLogger(__name__)


def print_json(data: object) -> None:
    """Output that nobody reads must not change the exit code: 1 would invite a retry."""
    try:
        click.echo(json.dumps(data, indent=2))
    except OSError as error:
        logger.debug("standard output cannot be written: %s", error)
        discard(sys.stdout)


def discard(stream: TextIO) -> None:
    """Python flushes it again as it exits, and would change the exit code if that failed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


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
