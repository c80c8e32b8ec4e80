"""Making and unpacking ZIP archives, whole or not at all."""

import io
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.data import file_moves
from runner.data.numbers import quoted

MOST_ENTRIES = 10_000
MOST_BYTES = 1_000_000_000
_LONGEST_LISTING = 400 * MOST_ENTRIES
# Python unpacks the other methods with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 0x1
_OTHER_PROGRAM = "If you trust it, unpack it with another program, through act: run."


def entries_to_zip(sources: Sequence[Path]) -> dict[str, Path]:
    """Each file and folder by its name in the archive. A folder brings all that is in it."""
    entries: dict[str, Path] = {}
    for source in sources:
        file_moves.check_source(source)
        top = source.resolve().name if source.name in ("", "..") else source.name
        for path in (source, *sorted(source.rglob("*"))):
            if path != source and path.is_symlink():
                raise Failed(f"{path} is a link, which an archive would not keep")
            file_moves.check_source(path)
            name = (top / path.relative_to(source)).as_posix()
            if entries.setdefault(name, path) != path:
                raise Failed(f"{entries[name]} and {path} would both be {name} in the archive")
    return entries


def make_zip(sources: Sequence[Path], target: Path, deadline: Deadline) -> None:
    entries = entries_to_zip(sources)
    with (
        file_moves.draft_for(target) as draft,
        file_moves.new_file(draft) as file,
        zipfile.ZipFile(file, "w") as archive,
    ):
        for name, path in entries.items():
            if re.search(r"[\ud800-\udfff]", name):
                raise Failed(f"the name {name!a} is not UTF-8", "Rename the file.")
            if path.is_dir():
                archive.mkdir(name, 0o755)
                continue
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            entry.compress_type = zipfile.ZIP_DEFLATED
            with path.open("rb") as source, archive.open(entry, "w") as packed:
                file_moves.pour(source, packed, deadline)


def check_unzip(source: Path, folder: Path) -> None:
    with _opened(source) as archive:
        _places(source, archive, folder)


def unzip(source: Path, folder: Path, deadline: Deadline) -> list[Path]:
    """Returns the files, sorted. None gets its name until all have been unpacked."""
    with _opened(source) as archive, ExitStack() as undo:
        places = _places(source, archive, folder)
        files = {place: entry for place, entry in places.items() if not entry.is_dir()}
        _make_folder(folder, undo)
        drafts = file_moves.draft_in(folder)
        drafts.mkdir()
        try:
            for number, entry in enumerate(files.values()):
                with archive.open(entry) as packed, (drafts / str(number)).open("xb") as file:
                    file_moves.pour(packed, file, deadline)
            for place, entry in places.items():
                _make_folder(place if entry.is_dir() else place.parent, undo)
            for number, place in enumerate(files):
                file_moves.rename_new(drafts / str(number), place)
                undo.callback(file_moves.remove, place)
        finally:
            file_moves.remove(drafts)
        undo.pop_all()
    return sorted(files)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(exist_ok=True)
            undo.callback(_remove_if_empty, each)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


class _ArchiveFile(io.BufferedReader):
    """zipfile reads the list of entries in one piece, and takes seconds over a million of them."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LONGEST_LISTING:
            raise _too_many_entries(self.name)
        return super().read(size)


@contextmanager
def _opened(source: Path) -> Iterator[zipfile.ZipFile]:
    file_moves.check_source(source)
    with file_moves.explained(), _ArchiveFile(io.FileIO(source)) as file:
        try:
            try:
                # macOS writes UTF-8 names without saying so.
                archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
            except UnicodeDecodeError:
                archive = zipfile.ZipFile(file)
            with archive:
                yield archive
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise Failed(f"{source} is not a ZIP archive, or is damaged ({error})") from error


def _too_many_entries(source: Path | str) -> Failed:
    return Failed(f"{source} holds more than {MOST_ENTRIES:,} files and folders", _OTHER_PROGRAM)


def _places(source: Path, archive: zipfile.ZipFile, folder: Path) -> dict[Path, zipfile.ZipInfo]:
    """Where each entry goes. Raises unless every one of them may go there."""
    entries = archive.infolist()
    if len(entries) > MOST_ENTRIES:
        raise _too_many_entries(source)
    # An entry that understates its size is cut off there, and then fails its checksum.
    if sum(entry.file_size for entry in entries) > MOST_BYTES:
        raise Failed(f"{source} unpacks to more than {MOST_BYTES / 1e9:g} GB", _OTHER_PROGRAM)
    if folder.exists() and not folder.is_dir():
        raise Failed(f"{folder} is not a folder")
    places: dict[Path, zipfile.ZipInfo] = {}
    inside = folder.resolve()
    for entry in entries:
        # Some programs on Windows write backslashes.
        entry.filename = entry.filename.replace("\\", "/")
        name = PurePosixPath(entry.filename)
        if name.parts[:1] in ((), ("__MACOSX",)):
            continue
        place = folder / name
        if fault := _fault(entry, place, inside):
            raise Failed(f"{source}: {quoted(entry.filename)} {fault}")
        if not entry.is_dir():
            file_moves.check_free(place)
            if place in places:
                raise Failed(f"{source} holds {quoted(entry.filename)} twice")
        places[place] = entry
    return places


def _fault(entry: zipfile.ZipInfo, place: Path, inside: Path) -> str | None:
    leads_out = re.search(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)", entry.filename)
    if leads_out or not place.resolve().is_relative_to(inside):
        return f"would be unpacked outside {inside}"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a link, and links are not unpacked"
    if entry.flag_bits & _ENCRYPTED:
        return "needs a password"
    if entry.compress_type not in _METHODS:
        return "is compressed by another method than Deflate"
    return None
