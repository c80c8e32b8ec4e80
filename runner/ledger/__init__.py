"""The ledger of `once` keys, which makes "at most once" outlive a process."""

import re
from pathlib import Path

from runner.base import settings
from runner.base.errors import Invalid, Unavailable
from runner.base.files import from_folder
from runner.base.project import Project
from runner.ledger.ledger import Ledger, Store
from runner.ledger.sqlite import SqliteStore

_FILE = "ledger.sqlite"
# A URL or a connection string, however misspelt. One letter before a colon is a Windows drive.
_NOT_A_FILE = re.compile(r"^[a-z][\w+.-]+:|://|\b(host|hostaddr|dbname|service|password)\s*=", re.I)


def open_ledger(project: Project, *, create: bool = True) -> Ledger:
    """Without `create`, a ledger file that does not exist yet reads as an empty one."""
    named = settings.ledger()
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
        from runner.ledger.postgres import PostgresStore
    except ImportError as error:
        raise Unavailable(
            "RECIPE_LEDGER names PostgreSQL, which needs the postgres extra",
            "install it with: pip install 'recipe-runner[postgres]'",
            f"Python said: {error}",
        ) from error
    return PostgresStore(url)
