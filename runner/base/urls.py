"""Addresses as people write them."""

from pathlib import Path
from urllib.parse import urlsplit

from runner.base.errors import Failed


def absolute_url(url: str, folder: Path) -> str:
    """An address with no scheme may be a page beside the recipe."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError as error:
        raise Failed(f'"{url}" is not a URL: {error}') from error
    if parts.scheme in ("http", "https", "file", "about", "data"):
        return url
    page = folder / parts.path
    if not parts.scheme and page.is_file():
        return page.resolve().as_uri() + url.removeprefix(parts.path)
    raise Failed(f'"{url}" is neither a URL nor a file', "start it with https:// or http://")
