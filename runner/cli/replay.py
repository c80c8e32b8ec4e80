"""recipe replay"""

from pathlib import Path
from typing import Any

import click

from runner.base import clock
from runner.cli.options import hosts_from, options_from, running_options
from runner.cli.output import tell_result
from runner.cli.output_files import junit_option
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
@junit_option
def command(run_dir: Path, allow: tuple[int, ...], **flags: Any) -> int:
    """Do a recorded run again, from its folder alone.

    It stops before a commit that was already sent, and before an action whose outcome is unknown.
    """
    from runner.cli.input_options import GivenInputs
    from runner.engine.recorded_run import RecordedRun
    from runner.evidence.console import Console
    from runner.session.replay import replay

    began = clock.now()
    record, given, console = RecordedRun(run_dir, allow), GivenInputs(flags), Console()
    variables = {name: record.start.secret_sources.get(name) for name in record.start.secret_inputs}
    secrets = given.from_file(variables) | given.pairs
    with interrupts.handled(), hosts_from(flags) as hosts:
        result = replay(record, secrets, options_from(flags), hosts, listeners=[console])
        with interrupts.held():
            name = Path(record.start.recipe).name
            tell_result(result, console, flags, name=name, seconds=clock.now() - began)
            hosts.close()
    return result.exit_code
