"""recipe resolve"""

from contextlib import closing
from pathlib import Path

import click

from runner.base.errors import Invalid
from runner.base.project import Project, user_name
from runner.evidence import audit
from runner.ledger import open_ledger


@click.command()
@click.argument("key")
@click.option("--done", is_flag=True, help="The work is there: later runs skip it.")
@click.option("--not-done", is_flag=True, help="The work is not there: the next run does it.")
def command(key: str, done: bool, not_done: bool) -> None:
    """Settle an uncertain once key, after you have looked in the application."""
    if done == not_done:
        raise Invalid("say what you found, with either --done or --not-done")
    project = Project.around(Path.cwd())
    with closing(open_ledger(project, create=False)) as ledger:
        ledger.resolve(key, done=done, by=user_name())
    audit.append(project, {"event": "resolve", "key": key, "state": "done" if done else "released"})
    click.echo(f"{key}: " + ("done; later runs skip it" if done else "the next run will do it"))
