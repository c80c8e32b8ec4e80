"""The ledger of `once` keys, which makes "at most once" outlive a process."""

import os
from pathlib import Path

from runner.engine.ledger.keys import Ledger
from runner.engine.ledger.sqlite import SqliteStore
from runner.project import Project


def open_ledger(project: Project, *, create: bool = True) -> Ledger:
    """Without `create`, a ledger that does not exist yet reads as an empty one."""
    named = os.environ.get("RECIPE_LEDGER")
    path = Path(named).expanduser().absolute() if named else project.state / "ledger.sqlite"
    if not create and not path.exists():
        return Ledger(SqliteStore(path, in_memory=True))
    if not named:
        project.make_state()
    return Ledger(SqliteStore(path))
