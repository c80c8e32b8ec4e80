"""A run's pictures, put into the page as the bytes that they are."""

import struct
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from runner.evidence.events import GoldenCompared, PictureKept
from runner.evidence.report.markup import Html, tag

_PNG = b"\x89PNG\r\n\x1a\n"
_BUDGET = 12_000_000
_CAPTIONS = {
    "before": "Before",
    "after": "After",
    "failure": "When it stopped",
    "end": "At the end",
}


class ImageEmbedder:
    """Pictures are taken in as they are asked for, until the page is full. The rest are links."""

    def __init__(self, run_dir: Path) -> None:
        self._folder = run_dir.resolve()
        self._left = _BUDGET

    def screens(self, events: Iterable[PictureKept]) -> Html | None:
        figures = [
            self._figure(
                event.picture,
                f"{_CAPTIONS.get(event.moment) or Path(event.picture).name} · {event.app}",
                event.mark,
            )
            for event in events
        ]
        return tag("div.shots", figures) if figures else None

    def golden(self, event: GoldenCompared) -> Html | None:
        figures = [self._figure(path, side.capitalize()) for side, path in event.pictures.items()]
        return tag("div.shots", figures) if figures else None

    def _figure(self, name: str, caption: str, mark: tuple[float, ...] | None = None) -> Html:
        return tag("figure", tag("figcaption", caption), self._picture(name, caption, mark))

    def _picture(self, name: str, caption: str, mark: tuple[float, ...] | None) -> Html:
        try:
            # A run folder may come from someone else, and must not draw in the reader's own files.
            inside = (self._folder / name).resolve().relative_to(self._folder)
            path = self._folder / inside
            if path.stat().st_size > self._left:
                link = tag("a", name, href=quote(inside.as_posix()))
                return tag("small", "This page is full; open ", link)
            content = path.read_bytes()
        except (OSError, ValueError):
            content = b""
        if not (content.startswith(_PNG) and b"IEND" in content[-12:]):
            return tag("small", f"{name} is not in the run's folder, or is not whole")
        self._left -= len(content)
        width, height = struct.unpack(">II", content[16:24].ljust(8, b"\0"))
        source = Html(f"data:image/png;base64,{b64encode(content).decode()}")
        return tag(
            "label.shot",
            tag("input", type="checkbox", aria_label=f"Enlarge: {caption}"),
            tag("img", alt=caption, width=width, height=height, src=source),
            tag("span.mark", style=_placed(mark)) if mark else None,
        )


def _placed(mark: tuple[float, ...]) -> str:
    sides = zip(("left", "top", "width", "height"), mark, strict=True)
    return ";".join(f"{side}:{share:.2%}" for side, share in sides)
