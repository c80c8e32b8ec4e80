"""A ledger in PostgreSQL, on one connection that is never made again: it holds the sign of life."""

import logging
import re
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from runner.base import settings
from runner.base.errors import Invalid, Unavailable
from runner.base.log import ignoring
from runner.ledger.ledger import TABLES

logger = logging.getLogger(__name__)

_DEFAULT_SECONDS = "20"
_CONNECTION: dict[str, Any] = {
    "application_name": "recipe-runner",
    # A standby knows nothing of the primary's locks, and would call every taker dead.
    "target_session_attrs": "read-write",
    "keepalives_idle": 10,
}
_SESSION = {
    # The server drops the lock of a machine that has been silent for about 25 seconds.
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "25000",
    # A run may wait for hours on a question, and is alive all the while.
    "idle_session_timeout": "0",
    "default_transaction_isolation": "read committed",
}
# "recipe" in ASCII, as the lock under which the tables are made.
_CREATION_LOCK = 0x726563697065


class PostgresStore:
    def __init__(self, url: str) -> None:
        parameters = _parameters(url)
        self._password = str(parameters.get("password", ""))
        self._seconds = max(2, int(parameters["connect_timeout"]))
        port = f":{parameters['port']}" if "port" in parameters else ""
        place = f"{parameters.get('host', '')}{port}/{parameters.get('dbname', '')}"
        self.name = f"the PostgreSQL ledger {place}"
        # Why the connection was given up. Every later call says the same.
        self._lost: str | None = None
        try:
            self._connection = psycopg.connect(
                autocommit=True, prepare_threshold=None, **parameters
            )
        except (psycopg.Error, UnicodeError) as error:
            raise Unavailable(
                f"{self.name} cannot be reached: {self._cause(error)}",
                "check that the server is running, and the address and account in RECIPE_LEDGER",
            ) from error
        self._socket = socket.socket(fileno=socket.dup(self._connection.fileno()))
        try:
            self._set_up_session()
            self._make_tables()
        except BaseException:
            self.close()
            raise

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]:
        if self._lost is None:
            try:
                with self._deadline():
                    cursor = self._connection.execute(sql.replace("?", "%s"), values)
                    return cursor.fetchall() if cursor.description else []
            except psycopg.Error as error:
                if not self._connection.closed:
                    raise Unavailable(
                        f"{self.name} cannot be used: {self._cause(error)}",
                        "its account must be able to make and change the tables named recipe_*",
                    ) from error
                logger.debug("the connection to the ledger was lost", exc_info=error)
                self._lost = self._lost or self._cause(error)
        raise Unavailable(
            f"{self.name} was lost: {self._lost}",
            "no commit is sent without it; when it is back, run the same command again",
        )

    def announce(self, taker: str) -> None:
        self.execute("SELECT pg_advisory_lock(?::bigint)", [_lock_number(taker)])

    def is_alive(self, taker: str) -> bool:
        # Trying the lock instead would make a dead taker look alive to another who looks.
        return bool(
            self.execute(
                "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1"
                " AND (classid::bigint << 32 | objid::bigint) = ?::bigint",
                [_lock_number(taker)],
            )
        )

    def close(self) -> None:
        # Closing frees the lock too, but only once the server has noticed.
        with ignoring(logger, "freeing the ledger's locks", Unavailable):
            self.execute("SELECT pg_advisory_unlock_all()")
        self._connection.close()
        self._socket.close()

    def _set_up_session(self) -> None:
        # Through pg_settings, so that an older server passes over the names it lacks.
        self.execute(
            "SELECT set_config(name, wanted, false) FROM pg_settings"
            f" JOIN (VALUES {', '.join(['(?, ?)'] * len(_SESSION))}) AS ours (name, wanted)"
            " USING (name)",
            [text for pair in _SESSION.items() for text in pair],
        )
        self.execute(
            "SELECT set_config('synchronous_commit', 'on', false)"
            " WHERE current_setting('synchronous_commit') = 'off'"
        )

    def _make_tables(self) -> None:
        # An account that may only use the tables is refused even CREATE IF NOT EXISTS.
        if self.execute("SELECT 1 WHERE to_regclass('recipe_keys') IS NOT NULL"):
            return
        # IF NOT EXISTS alone fails when two sessions create a table at once.
        lock = f"SELECT pg_advisory_xact_lock({_CREATION_LOCK})"
        for statement in ("BEGIN", lock, *TABLES, "COMMIT"):
            self.execute(statement)

    @contextmanager
    def _deadline(self) -> Iterator[None]:
        """Enforced on our side, since a frozen server enforces no timeout of its own."""
        timer = threading.Timer(self._seconds, self._hang_up)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def _hang_up(self) -> None:
        self._lost = f"it did not answer in {self._seconds}s"
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _cause(self, error: Exception) -> str:
        text = str(error).replace(self._password, "…") if self._password else str(error)
        return " ".join(text.partition("\n")[0].split())


def _parameters(url: str) -> dict[str, Any]:
    # The parser's own complaints quote the URL, so the message repeats none of them.
    malformed = Invalid(
        "RECIPE_LEDGER is not a well-formed PostgreSQL URL",
        "write it like postgresql://USER:PASSWORD@HOST/DATABASE",
        "in a name or a password, write @ as %40, / as %2F, ? as %3F, % as %25 and a space as %20",
    )
    # With a bare @ or / in it, part of the password would be taken for the host, and be shown.
    if re.search(r"[@/].*@", url.partition("://")[2], re.DOTALL):
        raise malformed
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError) as error:
        raise malformed from error
    seconds = settings.variable("PGCONNECT_TIMEOUT") or _DEFAULT_SECONDS
    parameters = {**_CONNECTION, "connect_timeout": seconds, **given, "client_encoding": "utf8"}
    if not re.fullmatch(r"[0-9,]*", str(parameters.get("port", ""))):
        raise malformed
    if not re.fullmatch(r"[1-9][0-9]{0,4}", str(parameters["connect_timeout"])):
        raise Invalid("the connect_timeout of RECIPE_LEDGER must be a number of seconds above 0")
    return parameters


def _lock_number(taker: str) -> str:
    return str(int(taker, 16) >> 1)
