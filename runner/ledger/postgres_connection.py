"""One connection to PostgreSQL, on which every call has a deadline."""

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

logger = logging.getLogger(__name__)
# Without a handler, psycopg prints its own warning beside our error when a connection is lost.
logging.getLogger("psycopg").addHandler(logging.NullHandler())

_DEFAULT_SECONDS = "20"
_ROWS_IN_A_CALL = 1000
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


class PostgresConnection:
    def __init__(self, url: str) -> None:
        parameters = _parameters(url)
        self._password = str(parameters.get("password", ""))
        self._seconds = max(2, int(parameters["connect_timeout"]))
        port = f":{parameters['port']}" if "port" in parameters else ""
        place = f"{parameters.get('host', '')}{port}/{parameters.get('dbname', '')}"
        self.place = f"PostgreSQL {place}"
        self.name = f"the PostgreSQL ledger {place}"
        self.names_its_schema = "search_path" in str(parameters.get("options", ""))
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
        except BaseException:
            self.close()
            raise

    @property
    def is_lost(self) -> bool:
        return self._lost is not None

    def execute(self, sql: str, values: Sequence[str] = ()) -> list[tuple[Any, ...]]:
        with self._cursor() as cursor:
            cursor.execute(sql.replace("?", "%s"), values)
            return cursor.fetchall() if cursor.description else []

    def change(self, sql: str, *rows: Sequence[str]) -> int:
        changed = 0
        for start in range(0, len(rows), _ROWS_IN_A_CALL):
            with self._cursor() as cursor:
                cursor.executemany(sql.replace("?", "%s"), rows[start : start + _ROWS_IN_A_CALL])
                changed += cursor.rowcount
        return changed

    def close(self) -> None:
        self._lost = self._lost or "it was closed"
        self._connection.close()
        self._socket.close()

    @contextmanager
    def _cursor(self) -> Iterator[psycopg.Cursor[Any]]:
        if self._lost is None:
            try:
                with self._deadline():
                    yield self._connection.cursor()
                return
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
    seconds = given.get("connect_timeout") or settings.variable("PGCONNECT_TIMEOUT")
    parameters = {**_CONNECTION, **given, "client_encoding": "utf8"}
    if not re.fullmatch(r"[0-9,]*", str(parameters.get("port", ""))):
        raise malformed
    if not re.fullmatch(r"(-?[0-9]{1,5})?", str(seconds).strip()):
        source = "PGCONNECT_TIMEOUT"
        if given.get("connect_timeout"):
            source = "the connect_timeout of RECIPE_LEDGER"
        raise Invalid(f"{source} must be a whole number of seconds")
    # To libpq, 0 or less means no limit, and a run never waits without one.
    is_limit = int(str(seconds).strip() or 0) > 0
    return parameters | {"connect_timeout": seconds if is_limit else _DEFAULT_SECONDS}
