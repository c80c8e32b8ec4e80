"""Whether an address belongs to an app, read as a browser would read it."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}
_UNKNOWN = "an unknown address"


def origin(url: str | None) -> str | None:
    """The scheme, host and port alone."""
    if not url:
        return None
    try:
        parts = _split(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return _UNKNOWN
    if not host:
        return f"{parts.scheme}:" if parts.scheme else _UNKNOWN
    shown_port = "" if port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{shown_port}"


def belongs(url: str, homes: Iterable[str | None]) -> bool:
    """To the origin of one of `homes`, or for a page on disk, to its folder."""
    where = origin(url) or ""
    same = [home for home in homes if home and origin(home) == where]
    if where == "file:":
        return any(local_path(url).is_relative_to(local_path(home).parent) for home in same)
    return bool(same) and is_web(url)


def is_web(url: str) -> bool:
    return (origin(url) or "").startswith(("http://", "https://"))


def local_path(url: str) -> Path:
    from urllib.request import url2pathname

    path = _split(url).path
    return Path(url2pathname(path)).resolve() if "\0" not in unquote(path) else Path("/")


def _split(url: str) -> SplitResult:
    # To a browser a backslash is a slash, so http://a\@b leads to a.
    return urlsplit(url.strip().replace("\\", "/"))
