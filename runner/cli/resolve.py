"""recipe resolve"""

from contextlib import closing
from functools import partial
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
@click.option("--reopen", is_flag=True, help="Let a done key run again, on purpose.")
def command(key: str, done: bool, not_done: bool, reopen: bool) -> None:
    """Settle an uncertain once key, after you have looked in the application."""
    if reopen and (done or not_done):
        raise Invalid("--reopen is for a done key, and goes with neither --done nor --not-done")
    if not reopen and done == not_done:
        raise Invalid("say what you found, with either --done or --not-done")
    project = Project.around(Path.cwd())
    with closing(open_ledger(project, create=False, upgrade=True)) as ledger:
        if reopen:
            # Noted first: work is never allowed a second time with no record of who allowed it.
            note = partial(_audit, project, key, "reopened")
            ledger.reopen(key, by=user_name(), before=note)
        else:
            ledger.resolve(key, done=done, by=user_name())
            _audit(project, key, "done" if done else "released")
    click.echo(f"{key}: " + ("done; later runs skip it" if done else "the next run will do it"))


def _audit(project: Project, key: str, state: str) -> None:
    audit.append(project, {"event": "resolve", "key": key, "state": state})
