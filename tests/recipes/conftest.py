import shutil

import pytest

from runner.base.bundled import bundled


@pytest.fixture
def recipes(tmp_path, monkeypatch):
    """A copy of the examples, as a fresh checkout has them, in a project of its own."""
    monkeypatch.delenv("PORTAL_PASSWORD", raising=False)
    (tmp_path / ".recipe").mkdir(exist_ok=True)
    unwanted = shutil.ignore_patterns("output", "__pycache__")
    return shutil.copytree(bundled("recipes"), tmp_path / "recipes", ignore=unwanted)
