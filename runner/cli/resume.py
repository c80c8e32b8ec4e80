"""recipe resume"""

import click

from runner.evidence import audit
from runner.guard.pause import is_paused, resume


@click.command()
def command() -> None:
    """Let your runs act again after a pause."""
    was_paused = is_paused()
    resume()
    click.echo("resumed" if was_paused else "runs were not paused")
    if was_paused:
        audit.note_for_user("resume")
