"""Paths and addresses, spelled so that they lead to the same place from the recipe's folder."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit
from urllib.request import url2pathname

# An argument that names a file which the program is yet to make.
_FILE_NAME = re.compile(r"[^-:=][^:=]*\.[A-Za-z]\w{0,4}")


def path_from(path: Path, folder: Path) -> str:
    """What lies outside the folder in which the recorder was started keeps its whole path."""
    path = path.parent.resolve() / path.name
    if not any(map(path.is_relative_to, (Path.cwd(), folder))):
        return str(path)
    return _relative(path, folder)


def command_from(command: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    if folder == Path.cwd():
        return command
    program, *arguments = command
    if "/" in program and not Path(program).is_absolute():
        program = os.path.join(".", _relative(Path(program), folder))  # noqa: PTH118
    return (program.replace("./../", "../", 1), *(_argument(each, folder) for each in arguments))


def url_from(url: str, folder: Path, start: str = "") -> str:
    """An address on the same site as `start` loses its host, so that it follows the app's."""
    parts = urlsplit(url)
    if parts.scheme == "file" and not start and not (parts.query or parts.fragment):
        return path_from(Path(url2pathname(parts.path)), folder)
    if parts.netloc and parts[:2] == urlsplit(start)[:2] and not parts.path.startswith("//"):
        return urlunsplit(("", "", parts.path or "/", *parts[3:]))
    return url


def _argument(argument: str, folder: Path) -> str:
    option, equals, value = argument.partition("=")
    if argument.startswith("-"):
        return f"{option}={_argument(value, folder)}" if equals else argument
    if not argument or os.path.isabs(argument):  # noqa: PTH117
        return argument
    is_new = _FILE_NAME.fullmatch(argument) and os.path.isdir(Path(argument).parent)  # noqa: PTH112
    return _relative(Path(argument), folder) if is_new or os.path.lexists(argument) else argument


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder)).as_posix()
    except ValueError:
        # On another of Windows' drives.
        return str(path.resolve())
