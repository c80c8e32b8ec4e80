"""The ledger of `once` keys, which makes "at most once" outlive a process."""

import os
import re
from pathlib import Path

from runner.engine.ledger.keys import Ledger, Store
from runner.engine.ledger.sqlite import SqliteStore
from runner.errors import Invalid, Unavailable
from runner.files import from_folder
from runner.project import Project

_FILE = "ledger.sqlite"
# A URL or a connection string, however misspelt. One letter before a colon is a Windows drive.
_NOT_A_FILE = re.compile(r"^[a-z][\w+.-]+:|://|\b(host|hostaddr|dbname|service|password)\s*=", re.I)


def open_ledger(project: Project, *, create: bool = True) -> Ledger:
    """Without `create`, a ledger file that does not exist yet reads as an empty one."""
    named = os.environ.get("RECIPE_LEDGER", "").strip()
    if named.startswith(("postgresql://", "postgres://")):
        return Ledger(_postgres(named))
    if _NOT_A_FILE.search(named):
        # Taken as a file name, it would give each machine a ledger of its own, and no warning.
        raise Invalid(
            "RECIPE_LEDGER is neither a file's path nor a PostgreSQL URL",
            "write it like postgresql://USER:PASSWORD@HOST/DATABASE",
        )
    path = from_folder(Path.cwd(), named) if named else project.state / _FILE
    if not named and project.nearer and (other := project.nearer / ".recipe" / _FILE).exists():
        raise Unavailable(
            f"{other} is not the project's ledger, which is {path}",
            "its keys would be forgotten: move it there, or name it with RECIPE_LEDGER",
        )
    if not create and not path.exists():
        return Ledger(SqliteStore(path, in_memory=True))
    if not named:
        project.make_state()
    return Ledger(SqliteStore(path))


def _postgres(url: str) -> Store:
    try:
        from runner.engine.ledger.postgres import PostgresStore
    except ImportError:
        raise Unavailable(
            "RECIPE_LEDGER names PostgreSQL, which needs the postgres extra",
            "install it with: pip install 'recipe-runner[postgres]'",
        ) from None
    return PostgresStore(url)
