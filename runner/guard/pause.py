"""The switch with which a person takes control from every run of theirs."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from runner.base import settings
from runner.base.errors import NeedsHuman, Unavailable
from runner.base.project import state_folder

# Set for the programs of `run` and `serve`.
STARTED_BY_A_RUN = "RECIPE_STARTED_BY_RUN"


def is_paused() -> bool:
    return os.path.lexists(state_folder() / "paused")


def pause() -> None:
    folder = state_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "paused").touch(mode=0o600)
    except OSError as error:
        raise Unavailable(
            f"runs are NOT paused, since {folder} cannot be written: {error.strerror}",
            "stop them with Ctrl+C",
        ) from error


def resume() -> None:
    if settings.variables(STARTED_BY_A_RUN) or any(map(_is_reaper, _ancestors())):
        raise NeedsHuman(
            "a program that a run started cannot lift a pause",
            "run recipe resume from a terminal of your own",
        )
    try:
        (state_folder() / "paused").unlink(missing_ok=True)
    except OSError as error:
        raise Unavailable(f"cannot remove {error.filename}: {error.strerror}") from error


def _ancestors() -> Iterator[list[str]]:
    """Their command lines, where the system has /proc."""
    pid = os.getppid()
    with suppress(OSError):
        while pid:
            yield os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")
            pid = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])


def _is_reaper(command: list[str]) -> bool:
    """Whatever a run starts stays below this, even if it detaches and clears its environment."""
    return "-S" in command and any(word.endswith("runner/process/reaper.py") for word in command)
