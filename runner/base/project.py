"""The project that a recipe belongs to, and its `.recipe/` folder."""

import getpass
import os
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from runner.base import settings
from runner.base.errors import Unavailable


@dataclass(frozen=True, slots=True)
class Project:
    root: Path
    # A folder that would be the project, were it not inside a git work tree.
    nearer: Path | None = None

    @classmethod
    def around(cls, folder: Path) -> "Project":
        """The git work tree, else the nearest folder that holds `.recipe/`, else `folder`."""
        folder = folder.resolve()
        nearest = None
        for candidate in (folder, *folder.parents):
            if (candidate / ".git").exists():
                return cls(candidate, nearest)
            if nearest is None and (candidate / ".recipe").exists():
                nearest = candidate
        return cls(nearest or folder)

    @classmethod
    def of(cls, recipe: Path) -> "Project":
        """A link to a recipe leads to that recipe's project, and so to its ledger."""
        return cls.around(recipe.resolve().parent)

    @property
    def state(self) -> Path:
        return self.root / ".recipe"

    def make_state(self) -> Path:
        try:
            self.state.mkdir(mode=0o700, exist_ok=True)
            if self.state.stat().st_mode & 0o077:
                self.state.chmod(0o700)
            ignore = self.state / ".gitignore"
            if not ignore.exists():
                ignore.write_text("*\n")
        except OSError as error:
            raise Unavailable(
                f"cannot write to {self.state}: {error.strerror}",
                "a run keeps its records there, so make the project's folder writable",
            ) from error
        return self.state

    def golden(self, recipe: Path, name: str) -> Path:
        return self.root / "golden" / recipe.stem / f"{name}.png"


def new_run_id() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(3).hex()}"


def state_folder() -> Path:
    """For what belongs to the user, and to no one project."""
    return _state_folder(settings.variable("XDG_STATE_HOME"))


@lru_cache(maxsize=1)
def _state_folder(state_home: str) -> Path:
    usual = Path(os.path.expanduser("~/.local/state"))  # noqa: PTH111 (pathlib's may raise)
    return (Path(state_home) if Path(state_home).is_absolute() else usual) / "recipe-runner"


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def shown(path: Path) -> str:
    """A path for people: from the working folder, when it lies inside."""
    try:
        return str(path.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)
