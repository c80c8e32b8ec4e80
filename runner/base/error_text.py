"""Exceptions as text for a log, without the secrets that libraries quote in their messages."""

import re
import traceback
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from runner.base import settings
from runner.base.secrets import SHORT, Secrets

# Playwright quotes what was typed, and psycopg any part of a URL that it cannot parse.
_QUOTING_LIBRARIES = ("playwright", "psycopg")
_QUOTED = re.compile(r"""(?<!\w)["'`].*""")
# Of a URL only the scheme and the host are shown: the rest may hold a password or a token.
_URL = re.compile(r"(\w+://)(?:[^\s/]*@)?([^\s/?#]*)\S*")
_CREDENTIAL_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|HEADERS")
_PASSWORDS = (
    re.compile(r"(?://|^)[^:/]*:(?!//)(.+)@", re.DOTALL),
    re.compile(r"password\s*=\s*([^&\s']+)"),
    re.compile(r"password\s*=\s*'(.+)'"),
)


def error_chain(error: BaseException, *, with_text: bool) -> str:
    """The error and each of its causes in turn, with their tracebacks."""
    parts = [
        "\n".join([error_line(each, with_text=with_text), *_frames(each)]) for each in causes(error)
    ]
    return "\ncaused by ".join(parts)


def error_line(error: BaseException, *, with_text: bool) -> str:
    """Without its text an error still has its type, and the system's words for an error number."""
    kind = type(error)
    name = kind.__qualname__
    if kind.__module__ != "builtins":
        name = f"{kind.__module__}.{name}"
    if with_text:
        text = safe_text(error)
    elif isinstance(error, OSError) and error.errno:
        text = error.strerror or ""
    else:
        text = "(text left out: it may quote an input)"
    return f"{name}: {text}" if text else name


def safe_text(error: BaseException) -> str:
    """The error's own words. For a library that quotes secrets, only those before any quote."""
    if not type(error).__module__.startswith(_QUOTING_LIBRARIES):
        return str(error)
    first_line = str(error).partition("\n")[0]
    return _QUOTED.sub("(quote left out)", _URL.sub(r"\1\2", first_line))


def causes(error: BaseException) -> Iterator[BaseException]:
    """The error itself, then what caused it, and so on."""
    seen: set[int] = set()
    current: BaseException | None = error
    while current is not None and id(current) not in seen:
        seen.add(id(current))
        yield current
        current = current.__cause__ if current.__suppress_context__ else current.__context__


def credentials() -> Secrets:
    """The keys and passwords in the environment for a model, Temporal and the ledger."""
    return _credentials_in(tuple(settings.withheld_variables().items()))


@lru_cache(maxsize=1)
def _credentials_in(variables: tuple[tuple[str, str], ...]) -> Secrets:
    secrets = Secrets()
    for name, value in variables:
        passwords = [found for pattern in _PASSWORDS for found in pattern.findall(value)]
        secrets.add([*passwords, *map(unquote, passwords)])
        if _CREDENTIAL_NAME.search(name):
            # Word by word too: a key that was pasted with a line break is quoted with an escape.
            secrets.add([value.strip(), *value.split()], shortest=SHORT)
    return secrets


def _frames(error: BaseException) -> list[str]:
    return [frame.rstrip("\n") for frame in traceback.format_tb(error.__traceback__)]
