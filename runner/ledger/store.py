"""What the ledger needs of a database."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Store(Protocol):
    """Placeholders are `?`, every change is durable, and any fault is raised as Unavailable."""

    # For messages; never holds a password.
    name: str
    # The statements that turn the keys' table of format 1 into that of format 2.
    widening: Sequence[str]

    def has_tables(self) -> bool: ...

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]: ...

    def change(self, sql: str, *rows: Sequence[str]) -> int:
        """Run the statement with each row of values, and return how many rows it changed."""

    def transaction(self, subject: str) -> AbstractContextManager[None]:
        """All or nothing, and never beside another transaction on the same subject."""

    def announce(self) -> str:
        """A new taker, for which `is_alive` holds until this store closes or its process dies."""

    def is_alive(self, taker: str) -> bool: ...

    def seconds_to_return(self, taker: str) -> int:
        """How long a taker that was cut off by a restart still has to show that it is alive."""

    def close(self) -> None: ...
