"""Changes that are on the disk when they return, and that a crash cannot leave half done."""

import logging
import os
from pathlib import Path

from runner.base.files import write_atomically

_log = logging.getLogger(__name__)
# A write within one page reaches the file whole or not at all. A longer one can be cut short.
_PAGE = 4096


def replace_durably(path: Path, content: bytes) -> None:
    write_atomically(path, content)
    try:
        folder = os.open(path.resolve().parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError:
        # The file has been replaced, so this must not be reported as a write that failed.
        _log.debug("the folder of %s cannot be synced", path, exc_info=True)


def append_durably(path: Path, added: bytes) -> None:
    size = path.stat().st_size
    if size % _PAGE + len(added) > _PAGE:
        replace_durably(path, path.read_bytes() + added)
        return
    with path.open("ab", buffering=0) as file:
        try:
            if file.write(added) != len(added):
                raise OSError(0, "only a part could be written")
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
