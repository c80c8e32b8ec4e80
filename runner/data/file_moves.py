"""Moving and copying files and folders. Nothing is overwritten, and a failure loses nothing.

Whatever is new is made whole under a hidden name beside its place, and then given its name by a
call that fails if the name is taken.
"""

import ctypes
import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from runner.base.clock import Deadline
from runner.base.errors import Failed

_CHUNK = 1 << 20
# From Linux's fcntl.h and fs.h.
_AT_FDCWD = -100
_RENAME_NOREPLACE = 1


def check_source(source: Path) -> None:
    if not source.exists():
        raise Failed(f"there is no file or folder {source}")
    if not (source.is_file() or source.is_dir()):
        raise Failed(f"{source} is neither a file nor a folder")


def check_free(target: Path) -> None:
    if os.path.lexists(target):
        raise already_there(target)


def already_there(target: Path | str) -> Failed:
    return Failed(
        f"{target} already exists, and nothing is overwritten",
        "Choose another name, or move that one away first.",
    )


def check_transfer(source: Path, target: Path) -> None:
    check_source(source)
    check_free(target)
    if target.resolve().is_relative_to(source.resolve()):
        raise Failed(f"{target} is inside {source}")


def copy(source: Path, target: Path, deadline: Deadline) -> None:
    with draft_for(target) as draft:
        _copy_unchanged(source, draft, deadline)


def move(source: Path, target: Path, deadline: Deadline) -> None:
    """`Failed` means that nothing has moved. An `OSError` means that the copy is whole, and that
    a part of the original is left."""
    with explained():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            rename_new(source, target)
            return
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
    copy(source, target, deadline)
    if source.is_dir() and not source.is_symlink():
        shutil.rmtree(source)
        return
    try:
        source.unlink()
    except OSError as error:
        # Another run may have moved it meanwhile, and only one of the two may have it.
        remove(target)
        raise Failed(f"{source} cannot be removed: {error.strerror}") from error


def rename_new(source: Path, target: Path) -> None:
    """Rename, or raise FileExistsError. Python's own rename replaces what is there."""
    if renameat2 := getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None):
        if renameat2(_AT_FDCWD, bytes(source), _AT_FDCWD, bytes(target), _RENAME_NOREPLACE) == 0:
            return
        code = ctypes.get_errno()
        if code not in (errno.EINVAL, errno.ENOSYS):
            raise OSError(code, os.strerror(code), str(target if code == errno.EEXIST else source))
    _rename_onto_reserved(source, target)


def _rename_onto_reserved(source: Path, target: Path) -> None:
    """For NFS and others that lack the flag: take the name first, with something empty."""
    is_folder = stat.S_ISDIR(source.lstat().st_mode)
    if is_folder:
        target.mkdir()
    else:
        target.touch(exist_ok=False)
    try:
        source.rename(target)
    except OSError:
        (target.rmdir if is_folder else target.unlink)()
        raise


@contextmanager
def draft_for(target: Path) -> Iterator[Path]:
    """A free, hidden name. What the block makes under it becomes `target`, or is removed."""
    draft = draft_in(target.parent)
    with explained():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            rename_new(draft, target)
        finally:
            remove(draft)
    _flush_folder(target.parent)


def draft_in(folder: Path) -> Path:
    return folder / f".recipe-{os.urandom(6).hex()}.tmp"


def remove(path: Path) -> None:
    """Only for what this step made itself."""
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise already_there(error.filename) from error
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        raise Failed(f"{error.strerror or error}{place}") from error


def pour(source: IO[bytes], target: IO[bytes], deadline: Deadline) -> None:
    while chunk := source.read(_CHUNK):
        if deadline.passed:
            raise Failed(f"it took longer than {deadline}, and was undone", "Raise its timeout.")
        target.write(chunk)


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Its content is on the disk when the block ends."""
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _copy_unchanged(source: Path, target: Path, deadline: Deadline) -> None:
    before = _versions(source)
    _copy_tree(source, target, deadline)
    if _versions(source) != before:
        raise Failed(
            f"{source} changed while it was being copied",
            "Wait until the program that writes it has finished.",
        )


def _versions(source: Path) -> dict[Path, tuple[int, int]]:
    found = {source: source.stat(), **{path: path.lstat() for path in source.rglob("*")}}
    return {path: (status.st_size, status.st_mtime_ns) for path, status in found.items()}


def _copy_tree(source: Path, target: Path, deadline: Deadline) -> None:
    check_source(source)
    if source.is_file():
        with source.open("rb") as original, new_file(target) as file:
            # Before any content, so that a private file is never readable by others.
            with suppress(OSError):
                shutil.copymode(source, target)
            pour(original, file, deadline)
    else:
        target.mkdir()
        for child in source.iterdir():
            if child.is_symlink():
                (target / child.name).symlink_to(child.readlink())
            else:
                _copy_tree(child, target / child.name, deadline)
        _flush_folder(target)
    # Windows shares and memory sticks may keep neither permissions nor times.
    with suppress(OSError):
        shutil.copystat(source, target)


def _flush_folder(folder: Path) -> None:
    """So that a new name outlasts a power cut. Not every file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
