"""recipe run"""

from pathlib import Path
from typing import Any

import click

from runner.cli.output import print_json
from runner.cli.shared import hosts_from, options_from, running_options
from runner.engine import interrupts
from runner.engine.launch import compiled, warm_up_for


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@running_options
@click.option("--update-golden", is_flag=True, help="Write goldens instead of comparing.")
@click.option("--frozen", is_flag=True, help="Never call a model or write a lock file.")
@click.option("--model", metavar="PROVIDER:NAME", help="For fuzzy steps; also RECIPE_MODEL.")
def command(path: Path, **flags: Any) -> int:
    """Compile and run a recipe."""
    options = options_from(flags)
    with interrupts.handled(), hosts_from(flags) as hosts:
        warm_up_for(path, hosts)
        from runner.cli.given import Given
        from runner.engine.session import execute
        from runner.evidence.console import Console
        from runner.evidence.result import Result

        console = Console()
        plan = compiled(path)
        if isinstance(plan, Result):
            result = plan
        else:
            result = execute(plan, Given(flags).for_plan(plan), options, hosts, listeners=[console])
        with interrupts.held():
            console.conclude(result)
            if flags["as_json"]:
                print_json(result.to_json())
            hosts.close()
    return result.exit_code
