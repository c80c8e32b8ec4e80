import os
from contextlib import ExitStack, closing

import pytest

from tests.batch.temporal.cluster import Line, Machine, Server


@pytest.fixture(scope="session")
def server():
    with closing(Server()) as started:
        yield started


@pytest.fixture
def line(server):
    with closing(Line(server.address)) as opened:
        yield opened


@pytest.fixture
def machine(server, tmp_path):
    """Makes a machine on the test's own queue, whose checkout has `recipe` as pay.yaml."""
    queue = os.urandom(6).hex()

    def machine(recipe, address=server.address, **env):
        made = Machine(tmp_path / os.urandom(4).hex(), address, queue, **env)
        made.write(recipe)
        return stack.enter_context(closing(made))

    with ExitStack() as stack:
        yield machine
