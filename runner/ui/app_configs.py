"""An app as a driver is told to open it, with every template rendered and every path absolute."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True, kw_only=True)
class BrowserConfig:
    name: str
    url: str
    browser: str = "chromium"
    cdp: str | None = None
    profile: Path | None = None
    viewport: tuple[int, int] = (1280, 800)
    headed: bool = False
    locale: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class DesktopConfig:
    name: str
    folder: Path
    # An argument list, or the name of a .desktop entry.
    launch: tuple[str, ...] | str | None = None
    attach: str | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    home: str = "private"
