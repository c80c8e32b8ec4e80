"""Where a recording goes: a new file, or standard output."""

import os
import sys
from pathlib import Path

from runner.base.errors import Invalid, Unavailable


def check_free(path: Path) -> None:
    """Before any work is done that could not be kept."""
    if os.path.lexists(path):
        raise Invalid(f"{path} exists already, and is never overwritten", "choose another name")
    folder = next(each for each in path.absolute().parents if os.path.lexists(each))
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise Invalid(f"cannot write {path}: {folder} is not a folder that you may write to")


def deliver(text: str, path: Path | None) -> None:
    """What cannot go into the file goes to standard output."""
    if path is None:
        return _print(text)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        _print(text)
        raise Unavailable(
            f"cannot write {path}: {error.strerror}", "the recipe is on standard output instead"
        ) from error


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
