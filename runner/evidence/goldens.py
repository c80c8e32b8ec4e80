"""Goldens as pictures: how one is stored, and when two count as the same."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

from PIL import Image, ImageChops, ImageDraw, ImageFilter
from PIL.PngImagePlugin import PngInfo

from runner.evidence.screenshots import Rectangle, blank

_CHUNK = "recipe-runner"
# Smoothing may move a pixel on an edge by this share of the contrast around it. A stroke that
# comes or goes moves it by more, however small or pale the text is.
_SMOOTHING = 0.3
# Levels out of 255 that rounding may add anywhere.
_ROUNDING = 2
_HIGHLIGHT = (230, 0, 40)


@dataclass(frozen=True, slots=True)
class MaskedImage:
    """A picture whose `blanks` are already blanked."""

    image: Image.Image
    blanks: tuple[Rectangle, ...]
    # How many targets the recipe listed under `mask`.
    masks: int
    renderer: Mapping[str, str]

    def to_png(self) -> bytes:
        notes, buffer = PngInfo(), io.BytesIO()
        facts = {"blanks": self.blanks, "masks": self.masks, "renderer": dict(self.renderer)}
        notes.add_text(_CHUNK, json.dumps(facts, sort_keys=True))
        self.image.save(buffer, "PNG", pnginfo=notes)
        return buffer.getvalue()

    @classmethod
    def from_png(cls, content: bytes) -> MaskedImage:
        """Raises ValueError. A picture from another program has no blanks and no renderer."""
        try:
            with Image.open(io.BytesIO(content), formats=["PNG"]) as file:
                image = file.convert("RGB")
                facts = json.loads(file.info.get(_CHUNK, "{}"))
            blanks = tuple(
                (int(left), int(top), int(right), int(bottom))
                for left, top, right, bottom in facts.get("blanks", ())
            )
            return cls(image, blanks, int(facts.get("masks", 0)), dict(facts.get("renderer", {})))
        except (
            OSError,
            SyntaxError,
            TypeError,
            AttributeError,
            Image.DecompressionBombError,
        ) as error:
            raise ValueError("not a whole PNG picture") from error


@dataclass(frozen=True, slots=True)
class Comparison:
    # Both have the blanks of both.
    expected: Image.Image
    actual: Image.Image
    # White where they differ.
    differing: Image.Image

    @property
    def count(self) -> int:
        return self.differing.histogram()[255]

    @property
    def share(self) -> float:
        return self.count / (self.differing.width * self.differing.height)

    def fault(self, tolerance: float) -> str | None:
        if self.expected.size != self.actual.size:
            return "it is {}×{} pixels, not {}×{}".format(*self.actual.size, *self.expected.size)
        if self.share <= tolerance:
            return None
        amount = "1 pixel differs" if self.count == 1 else f"{self.count:,} pixels differ"
        allowed = f", and {tolerance * 100:g}% may" if tolerance else ""
        return f"{amount} ({self.share * 100:.3g}%{allowed})"

    def diff(self) -> Image.Image:
        """The actual picture, faded, with what differs in red and a frame around all of that."""
        faded = self.actual.convert("L").point(lambda level: 190 + level // 4).convert("RGB")
        image = _on_canvas(faded, self.differing.size)
        if box := self.differing.getbbox():
            image.paste(_HIGHLIGHT, mask=self.differing)
            ImageDraw.Draw(image).rectangle(_grown(box, 6), outline=_HIGHLIGHT, width=2)
        return image


def compare(expected: MaskedImage, actual: MaskedImage) -> Comparison:
    # What a mask covered then is blanked now too, unless the recipe has since dropped a mask.
    blanks = actual.blanks + (expected.blanks if expected.masks <= actual.masks else ())
    one, other = _blanked(expected.image, blanks), _blanked(actual.image, blanks)
    size = max(one.width, other.width), max(one.height, other.height)
    return Comparison(one, other, _differing(_on_canvas(one, size), _on_canvas(other, size)))


def renderer_changes(expected: MaskedImage, actual: MaskedImage) -> list[str]:
    return [
        "the fonts are not the same" if part == "fonts" else f"it was {then}, and is {now} here"
        for part, then in expected.renderer.items()
        if (now := actual.renderer.get(part, f"no {part}")) != then
    ]


def _differing(one: Image.Image, other: Image.Image) -> Image.Image:
    result = Image.new("L", one.size)
    box = ImageChops.difference(one, other).getbbox()
    if box is None:
        return result
    left, top, right, bottom = _grown(box, 1)
    box = max(left, 0), max(top, 0), min(right, one.width), min(bottom, one.height)
    one, other = one.crop(box), other.crop(box)
    # The lesser contrast, so that nothing may appear on what was a plain area.
    contrast = ImageChops.darker(_contrast(one), _contrast(other))
    allowed = contrast.point(lambda level: int(level * _SMOOTHING) + _ROUNDING)
    excess = ImageChops.subtract(ImageChops.difference(one, other), allowed)
    worst = reduce(ImageChops.lighter, excess.split())
    result.paste(worst.point(lambda level: 255 if level else 0), box)
    return result


def _contrast(image: Image.Image) -> Image.Image:
    lightest, darkest = image.filter(ImageFilter.MaxFilter), image.filter(ImageFilter.MinFilter)
    return ImageChops.subtract(lightest, darkest)


def _blanked(image: Image.Image, blanks: Iterable[Rectangle]) -> Image.Image:
    image = image.copy()
    blank(image, blanks)
    return image


def _on_canvas(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    return image if image.size == size else image.crop((0, 0, *size))


def _grown(box: Rectangle, by: int) -> Rectangle:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by
