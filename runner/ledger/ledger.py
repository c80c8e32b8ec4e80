"""The life of a key, in SQL that every store understands. Each change is one atomic statement."""

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Protocol

from runner.base.errors import Invalid, NeedsHuman, Unavailable

LEDGER_FORMAT = 1
TABLES = (
    "CREATE TABLE IF NOT EXISTS recipe_format (version INTEGER PRIMARY KEY)",
    "CREATE TABLE IF NOT EXISTS recipe_identity (one INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    """CREATE TABLE IF NOT EXISTS recipe_keys (
        key TEXT PRIMARY KEY,
        state TEXT NOT NULL CHECK (state IN ('taken', 'done')),
        taker TEXT NOT NULL,
        host TEXT NOT NULL,
        run_dir TEXT NOT NULL,
        changed TEXT NOT NULL,
        note TEXT NOT NULL
    )""",
)
_SELECT = "SELECT key, state, taker, host, run_dir, changed, note FROM recipe_keys"


class Store(Protocol):
    """A database with TABLES in it. Any fault is raised as Unavailable."""

    # For messages; never holds a password.
    name: str

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]:
        """Run one statement, whose placeholders are `?`, and make it durable."""

    def announce(self, taker: str) -> None:
        """Make `is_alive(taker)` true until this store closes or its process dies."""

    def is_alive(self, taker: str) -> bool: ...

    def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    key: str
    state: str
    taker: str
    host: str
    run_dir: str
    changed: str
    # How far the taker got, or who resolved it.
    note: str


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._taker: str | None = None
        try:
            self._check_format()
        except BaseException:
            store.close()
            raise

    def identity(self) -> str:
        """The same for all who reach this ledger, by whatever address."""
        self._store.execute(
            "INSERT INTO recipe_identity VALUES (1, ?) ON CONFLICT DO NOTHING",
            [os.urandom(8).hex()],
        )
        [(name,)] = self._store.execute("SELECT name FROM recipe_identity")
        return str(name)

    def look_up(self, key: str) -> LedgerEntry | None:
        rows = self._store.execute(f"{_SELECT} WHERE key = ?", [key])
        return LedgerEntry(*rows[0]) if rows else None

    def entries(self) -> list[LedgerEntry]:
        return [
            LedgerEntry(*row) for row in self._store.execute(f"{_SELECT} ORDER BY changed, key")
        ]

    def is_running(self, entry: LedgerEntry) -> bool:
        return entry.state == "taken" and self._store.is_alive(entry.taker)

    def take(self, key: str, run_dir: str) -> LedgerEntry | None:
        """Take the key and return None, or return the entry that stands in the way."""
        if self._taker is None:
            taker = os.urandom(8).hex()
            self._store.announce(taker)
            self._taker = taker
        place = socket.gethostname(), _storable(run_dir)
        row = [key, self._taker, *place, _now(), "the commit was not sent"]
        while not self._store.execute(
            "INSERT INTO recipe_keys VALUES (?, 'taken', ?, ?, ?, ?, ?)"
            " ON CONFLICT (key) DO NOTHING RETURNING key",
            row,
        ):
            if entry := self.look_up(key):
                return entry
        return None

    def note_sending(self, key: str, what: str) -> None:
        """Also proves, just before a commit, that the ledger answers and the key is still ours."""
        self._update(key, "taken", f"may have sent: {_storable(what)}")

    def finish(self, key: str) -> None:
        self._update(key, "done", "")

    def release(self, key: str) -> None:
        self._store.execute(
            "DELETE FROM recipe_keys WHERE key = ? AND taker = ? AND state = 'taken'",
            [key, self._taker or ""],
        )

    def resolve(self, key: str, *, done: bool, by: str) -> None:
        """A person's word on a key whose taker is gone."""
        entry = self.look_up(key)
        if entry is None:
            raise Invalid(f'{self._store.name} has no key "{key}"', "list them with: recipe ledger")
        if entry.state == "done":
            if done:
                return
            raise Invalid(
                f'"{key}" is done, and only an uncertain key can be resolved',
                "to do the same work again on purpose, give it a new key",
            )
        if self.is_running(entry):
            raise NeedsHuman(
                f'the run that took "{key}" is still alive, on {entry.host}',
                f"wait for it to end, or stop it; its folder is {entry.run_dir}",
            )
        same = "WHERE key = ? AND taker = ? AND state = 'taken' RETURNING key"
        if done:
            sql = f"UPDATE recipe_keys SET state = 'done', changed = ?, note = ? {same}"
            settled = self._store.execute(sql, [_now(), f"resolved by {by}", key, entry.taker])
        else:
            settled = self._store.execute(f"DELETE FROM recipe_keys {same}", [key, entry.taker])
        if not settled:
            raise NeedsHuman(f'"{key}" changed just now', "look again with: recipe ledger")

    def close(self) -> None:
        self._store.close()

    def _update(self, key: str, state: str, note: str) -> None:
        if not self._store.execute(
            "UPDATE recipe_keys SET state = ?, changed = ?, note = ?"
            " WHERE key = ? AND taker = ? AND state = 'taken' RETURNING key",
            [state, _now(), note, key, self._taker or ""],
        ):
            raise Unavailable(f'{self._store.name} no longer holds "{key}" for this run')

    def _check_format(self) -> None:
        [(version,)] = self._store.execute("SELECT max(version) FROM recipe_format")
        if version is None:
            self._store.execute(
                f"INSERT INTO recipe_format VALUES ({LEDGER_FORMAT}) ON CONFLICT DO NOTHING"
            )
        elif version > LEDGER_FORMAT:
            raise Unavailable(
                f"{self._store.name} has format {version}, and this version reads {LEDGER_FORMAT}",
                "upgrade recipe-runner",
            )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _storable(text: str) -> str:
    """A page's text or a path may hold a NUL or half a character, which databases refuse."""
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()
