"""Paths as people write them, and files that nobody ever sees half of."""

import os
import stat
from pathlib import Path


def from_folder(folder: Path, text: str) -> Path:
    """Only a bare `~` is the home folder: `~$book.xlsx` is a file that Office leaves about."""
    path = Path(text)
    return folder / (path.expanduser() if path.parts[:1] == ("~",) else path)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path`, or what it links to, keeping its permissions. Makes missing folders."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
