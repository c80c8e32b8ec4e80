"""What to tell a person who must settle a key."""

import shlex
from pathlib import Path

from runner.base import settings
from runner.base.project import Project


def how_to_resolve(project: Project, key: str) -> list[str]:
    is_here = Project.around(Path.cwd()).root == project.root or settings.ledger()
    change_folder = "" if is_here else f"cd {shlex.quote(str(project.root))} && "

    def command(flag: str) -> str:
        words = [flag, "--", key] if key.startswith("-") else [key, flag]
        return change_folder + shlex.join(["recipe", "resolve", *words])

    return [
        f'the key "{key}" stays taken until you have looked in the application, and run:',
        f"  {command('--done')}       if the work is there",
        f"  {command('--not-done')}   if it is not, so that the next run does it",
    ]
