"""Starts the Django admin site, and looks into its database."""

import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

USER = "clerk"
PASSWORD = "ledger-2026"
DATABASE = "books.sqlite3"
_FIRST_INVOICES = 5


@dataclass(frozen=True)
class DjangoAdmin:
    # Ends in /admin/. The invoices are at books/invoice/, and the form at books/invoice/add/.
    url: str
    folder: Path

    def entered(self) -> list[dict[str, Any]]:
        """The invoices that were added, in order. An attachment is given as its content."""
        rows = self._query(
            "select invoice.id, number, name as supplier, due, currency, paid, attachment"
            " from books_invoice invoice join books_supplier on books_supplier.id = supplier_id"
            " where invoice.id > ? order by invoice.id",
            _FIRST_INVOICES,
        )
        for row in rows:
            row["lines"] = self._lines(row.pop("id"))
            row["paid"] = bool(row["paid"])
            file = row["attachment"]
            row["attachment"] = (self.folder / file).read_bytes() if file else None
        return rows

    def sign_ins(self) -> int:
        return len(self._query("select id from books_signin"))

    def expire_sessions(self) -> None:
        self._query("update django_session set expire_date = '2000-01-01'")

    def reset(self) -> None:
        """Forgets the added invoices and the sign-ins."""
        self._query("delete from books_lineitem")
        self._query("delete from books_invoice where id > ?", _FIRST_INVOICES)
        self._query("delete from books_signin")
        self.expire_sessions()

    def _lines(self, invoice: int) -> list[list[Any]]:
        rows = self._query(
            "select description, quantity, printf('%.2f', price), tax from books_lineitem"
            " where invoice_id = ? order by id",
            invoice,
        )
        return [list(row.values()) for row in rows]

    def _query(self, sql: str, *values: object) -> list[dict[str, Any]]:
        with closing(sqlite3.connect(self.folder / DATABASE, isolation_level=None)) as database:
            database.row_factory = sqlite3.Row
            return [dict(row) for row in database.execute(sql, values)]


@contextmanager
def django_admin() -> Iterator[DjangoAdmin]:
    with TemporaryDirectory() as folder, Path(folder, "server.log").open("w+") as log:
        argv = [sys.executable, "-m", "benchmarks.widgets.django_site", folder]
        root = Path(__file__).parents[2]
        with subprocess.Popen(argv, cwd=root, stdout=subprocess.PIPE, stderr=log) as server:
            try:
                url = server.stdout.readline().decode().strip()
                if not url:
                    raise RuntimeError(f"Django did not start:\n{Path(log.name).read_text()}")
                yield DjangoAdmin(url, Path(folder))
            finally:
                server.kill()
