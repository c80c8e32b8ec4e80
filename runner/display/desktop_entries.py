"""The command line of a .desktop entry."""

import configparser
import re
import shlex
from difflib import get_close_matches
from pathlib import Path

from runner.base import settings
from runner.base.errors import Unavailable

_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
# Where files, an icon or a title would be put in.
_FIELD_CODE = re.compile(r"%[a-zA-Z]")


def command_of(name: str, folder: Path) -> list[str]:
    """`name` is an entry's id, with or without `.desktop`, or a path from `folder`."""
    file = name if name.endswith(".desktop") else f"{name}.desktop"
    installed = _installed()
    path = folder / file if (folder / file).is_file() else installed.get(file)
    if path is None:
        ids = [known.removesuffix(".desktop") for known in installed]
        close = [known for known in ids if name.lower() in known.lower()][:3]
        close = close or get_close_matches(name, ids, 3)
        raise Unavailable(
            f"there is no desktop entry named {file}",
            *([f"did you mean {' or '.join(close)}?"] if close else []),
            f"install its package, or to start a program give a list, as in launch: [{name}]",
        )
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=")
    try:
        parser.read(path, encoding="utf-8")
        line = parser["Desktop Entry"]["Exec"]
        words = shlex.split(re.sub(r"\\([sntr\\])", lambda found: _ESCAPES[found[1]], line))
    except KeyError:
        words = []
    except (configparser.Error, ValueError) as error:
        raise Unavailable(
            f"{path} has no Exec line that can be read: {str(error).splitlines()[0]}",
            "give launch an argument list instead",
        ) from error
    command = [word.replace("%%", "%") for word in words if not _FIELD_CODE.fullmatch(word)]
    if not command:
        raise Unavailable(
            f"{path} has no Exec line that can be read", "give launch an argument list instead"
        )
    return command


def _installed() -> dict[str, Path]:
    own = settings.variable("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = settings.variable("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    found: dict[str, Path] = {}
    for base in (own, *shared.split(":")):
        folder = Path(base, "applications")
        for path in sorted(folder.rglob("*.desktop")):
            found.setdefault("-".join(path.relative_to(folder).parts), path)
    return found
