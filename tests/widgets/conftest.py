import pytest

from benchmarks.widgets.trial import Applications


@pytest.fixture(scope="session")
def apps():
    with Applications() as started:
        yield started
