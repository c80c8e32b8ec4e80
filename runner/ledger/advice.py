"""What to tell a person who must settle a key."""

import shlex
from pathlib import Path

from runner.base import settings
from runner.base.errors import Uncertain
from runner.base.project import Project
from runner.ledger.entries import NOT_SENT, LedgerEntry, Obstacle


def how_to_resolve(project: Project, key: str) -> list[str]:
    return [
        f'the key "{key}" stays taken until you have looked in the application, and run:',
        f"  {_resolve(project, key, '--done')}       if the work is there",
        f"  {_resolve(project, key, '--not-done')}   if it is not, so that the next run does it",
    ]


def explain(project: Project, key: str, obstacle: Obstacle, *, is_running: bool) -> Uncertain:
    """Why `key` can be neither taken nor skipped."""
    entry = obstacle.entry
    subject = f'the key "{entry.key}"'
    if obstacle.is_twin:
        subject = f'the key "{key}" looks like "{entry.key}", which'
    if entry.state == "done":
        return Uncertain(
            f"{subject} was done at {entry.changed}",
            f"its evidence: {entry.run_dir}",
            "they differ only in capitals, spacing or how a number is written; say which it is:",
            f"  {_resolve(project, key, '--done')}       if it is the same work, to skip it",
            f"  {_resolve(project, key, '--not-done')}   if it is other work, for the next run",
        )
    if is_running:
        return Uncertain(
            f"{subject} is taken by a run that is still going, on {entry.host}",
            f"its folder is {entry.run_dir}; run this again when it has ended",
        )
    return Uncertain(
        f"{subject} was taken at {entry.changed} by a run that did not finish it",
        f"how far that run got: {entry.note}",
        f"its evidence: {entry.run_dir}",
        *how_to_resolve(project, entry.key),
        *_how_to_avoid(entry),
    )


def _how_to_avoid(entry: LedgerEntry) -> list[str]:
    if not entry.note.startswith(NOT_SENT):
        return []
    return [
        "if the actions before the commit do no harm when repeated, add this line to each, "
        "and a run that stops there will leave no key behind:",
        "  repeatable: true",
    ]


def _resolve(project: Project, key: str, flag: str) -> str:
    is_here = Project.around(Path.cwd()).root == project.root or settings.ledger()
    change_folder = "" if is_here else f"cd {shlex.quote(str(project.root))} && "
    words = [flag, "--", key] if key.startswith("-") else [key, flag]
    return change_folder + shlex.join(["recipe", "resolve", *words])
