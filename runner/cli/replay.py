"""recipe replay"""

from pathlib import Path
from typing import Any

import click

from runner.cli.output import print_json
from runner.cli.shared import hosts_from, options_from, running_options
from runner.engine import interrupts


@click.command()
@click.argument("run_dir", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--allow",
    type=click.IntRange(1),
    multiple=True,
    metavar="N",
    help="Your word that action number N of the trace may be sent again.",
)
@running_options
def command(run_dir: Path, allow: tuple[int, ...], **flags: Any) -> int:
    """Do a recorded run again, from its folder alone.

    It stops before a commit that was already sent, and before an action whose outcome is unknown.
    """
    from runner.cli.given import Given
    from runner.engine.record import Record
    from runner.engine.replay import replay
    from runner.evidence.console import Console

    record, given, console = Record(run_dir, allow), Given(flags), Console()
    variables = {name: record.start.secret_sources.get(name) for name in record.start.secret_inputs}
    secrets = given.from_file(variables) | given.pairs
    with interrupts.handled(), hosts_from(flags) as hosts:
        result = replay(record, secrets, options_from(flags), hosts, listeners=[console])
        with interrupts.held():
            console.conclude(result)
            if flags["as_json"]:
                print_json(result.to_json())
            hosts.close()
    return result.exit_code
