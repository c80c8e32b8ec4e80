"""Office automation as YAML recipes. The names in `__all__` are public; all else is not."""

from typing import TYPE_CHECKING, Any

from runner.base.version import __version__

if TYPE_CHECKING:
    from runner.api import Problem, Result, Status, check, run

__all__ = ["Problem", "Result", "Status", "__version__", "check", "run"]


def __getattr__(name: str) -> Any:
    # Loaded at first use, so that the command and the desktop bridge start quickly.
    if name in __all__:
        from runner import api

        return getattr(api, name)
    raise AttributeError(f"module 'runner' has no attribute '{name}'")
