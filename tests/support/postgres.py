"""A real PostgreSQL server on loopback, with its files in a temporary folder."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psycopg

PASSWORD = "0pen/s3same@ledger"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    assert initdb, "PostgreSQL is missing: apt-get install postgresql"
    return Path(initdb).resolve().parent


class Postgres:
    def __init__(self):
        # Not under pytest's folder, which the postgres user cannot enter.
        self._folder = Path(tempfile.mkdtemp(prefix="recipe-postgres-"))
        self._numbers = itertools.count()
        self._server = None
        self._account = {"cwd": self._folder}
        (self._folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            owner = pwd.getpwnam("postgres")
            self._account |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
            for path in (self._folder, self._folder / "password"):
                os.chown(path, owner.pw_uid, owner.pw_gid)
        flags = "-D data -U clerk --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        initdb = [_programs() / "initdb", *flags.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._account)
        self.port = free_port()
        self.start()

    def start(self):
        """Does nothing if it is running."""
        if self._server:
            return
        flags = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        self._server = subprocess.Popen(
            [_programs() / "postgres", *flags.split(), "-c", "log_min_messages=log"],
            stderr=subprocess.PIPE,
            text=True,
            **self._account,
        )
        said = ""
        while "ready to accept connections" not in said:
            line = self._server.stderr.readline()
            assert line, said
            said += line
        # Nobody reads the rest, and a full pipe would freeze the server.
        self._server.stderr.close()

    def stop(self):
        """As in a crash: with no checkpoint, and no goodbye to its clients."""
        if self._server:
            self._server.send_signal(signal.SIGQUIT)
            self._server.wait()
        self._server = None

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        backends = self.sql("SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()")
        pids = [self._server.pid, *(pid for (pid,) in backends)]
        try:
            _signal(pids, signal.SIGSTOP)
            yield
        finally:
            _signal(pids, signal.SIGCONT)

    def url(self, database):
        return f"postgresql://clerk:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, url=None):
        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self):
        """The URL of an empty database."""
        self.start()
        name = f"ledger{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
