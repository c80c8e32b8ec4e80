from tests.display.conftest import supervisor  # noqa: F401
