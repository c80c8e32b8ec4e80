"""recipe pause"""

import click

from runner.evidence import audit
from runner.guard.pause import pause


@click.command()
def command() -> None:
    """Stop every run of yours before its next action."""
    pause()
    click.echo("paused: no run of yours sends another action until recipe resume")
    audit.note_for_user("pause")
