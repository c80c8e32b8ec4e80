from tests.engine.conftest import app, play  # noqa: F401
