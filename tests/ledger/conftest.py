from contextlib import ExitStack, closing

import pytest

from runner.base.project import Project
from runner.ledger import open_ledger
from tests.support.postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def database(postgres, monkeypatch):
    url = postgres.new_database()
    monkeypatch.setenv("RECIPE_LEDGER", url)
    return url


@pytest.fixture
def connect(tmp_path):
    """Opens the ledger that RECIPE_LEDGER names."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(open_ledger(Project(tmp_path))))


def entry_of(ledger, key):
    [entry] = [each for each in ledger.entries() if each.key == key]
    return entry
