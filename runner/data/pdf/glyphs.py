"""From what pdfplumber found on a page to the words and rules that a reader sees."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pdfplumber.page import Page as PlumberPage

from runner.data.pdf.page import UNKNOWN, Rule, Style, Word, touches

Drawn = dict[str, Any]
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_NO_TEXT = re.compile(r"\(cid:\d+\)|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|medi|-bd|cmbx")
# A filled rectangle up to this many points thick is a line.
_THIN = 3


def direction(char: Drawn) -> int:
    """In degrees, anticlockwise. Upright text has 0."""
    a, b, *_ = char["matrix"]
    return round(math.degrees(math.atan2(b, a)) / 5) * 5 % 360


def main_direction(page: PlumberPage) -> int:
    counts = Counter(map(direction, page.chars))
    return max((0, 90, 180, 270), key=counts.__getitem__)


def words_of(page: PlumberPage) -> list[Word]:
    """The upright words, in the stored order, so that two texts at one place are not mixed."""
    words: list[Word] = []
    last: Word | None = None
    after_space = False
    for glyph in _without_repeats(_glyphs(page)):
        if glyph.text.isspace():
            if last and _follows(last, glyph):
                words[-1] = last = replace(last, before_space=True)
            after_space = True
            continue
        if last and not after_space and _follows(last, glyph) and _same_word(last, glyph):
            words[-1] = replace(last, text=last.text + glyph.text, right=glyph.right)
        else:
            words.append(replace(glyph, after_space=after_space))
        last, after_space = words[-1], False
    return [part for word in words for part in _split_at_leader(word)]


def turned_texts(page: PlumberPage) -> list[str]:
    texts: dict[int, str] = defaultdict(str)
    for char in page.chars:
        if angle := direction(char):
            texts[angle] += _text(char)
    return [text.strip() for text in texts.values() if text.strip()]


def rules_of(page: PlumberPage) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical. The top and bottom of a shaded row count as rules."""
    horizontals, verticals = set(), set()
    for shape in (*page.lines, *page.rects, *page.curves):
        left, right, top, bottom = shape["x0"], shape["x1"], shape["top"], shape["bottom"]
        stroked = shape["stroke"] and not _is_white(shape["stroking_color"])
        if not stroked and not (shape["fill"] and not _is_white(shape["non_stroking_color"])):
            continue
        if bottom - top <= _THIN < right - left:
            horizontals.add(Rule((top + bottom) / 2, left, right))
        elif right - left <= _THIN < bottom - top:
            verticals.add(Rule((left + right) / 2, top, bottom))
        elif shape["object_type"] == "rect" and bottom - top > _THIN:
            horizontals |= {Rule(top, left, right), Rule(bottom, left, right)}
            if stroked:
                verticals |= {Rule(left, top, bottom), Rule(right, top, bottom)}
    return sorted(horizontals), sorted(verticals)


def _glyphs(page: PlumberPage) -> Iterator[Word]:
    backgrounds = [
        *page.images,
        *(
            shape
            for shape in (*page.rects, *page.curves)
            if shape["fill"] and not _is_white(shape["non_stroking_color"])
        ),
    ]
    x0, top, x1, bottom = page.bbox
    for char in page.chars:
        on_page = char["x1"] > x0 and char["x0"] < x1 and top < char["bottom"]
        if direction(char) or not on_page or char["top"] > bottom or not char["text"]:
            continue
        colour = char["non_stroking_color"]
        if _is_white(colour) and not _lies_on(char, backgrounds):
            continue
        size = max(1.0, round(char["size"], 1))
        yield Word(
            text=_text(char),
            left=char["x0"],
            right=char["x1"],
            baseline=char["top"] + char["y1"] - char["matrix"][5],
            style=Style(size, bool(_BOLD.search(str(char["fontname"]))), _shade(colour)),
        )


def _text(char: Drawn) -> str:
    return _NO_TEXT.sub(UNKNOWN, char["text"]).translate(LIGATURES)


def _without_repeats(glyphs: Iterable[Word]) -> Iterator[Word]:
    """Some writers make text bold by printing it twice, a hair apart."""
    seen: dict[tuple[str, int], list[Word]] = defaultdict(list)
    for glyph in glyphs:
        column, hair = round(glyph.left), 0.08 * glyph.style.size
        if not any(
            abs(other.left - glyph.left) < hair and abs(other.baseline - glyph.baseline) < hair
            for near in (column - 1, column, column + 1)
            for other in seen.get((glyph.text, near), ())
        ):
            seen[glyph.text, column].append(glyph)
            yield glyph


def _follows(word: Word, glyph: Word) -> bool:
    size = word.style.size
    on_line = abs(glyph.baseline - word.baseline) < 0.2 * size
    return on_line and -0.3 * size < glyph.left - word.right < size


def _same_word(word: Word, glyph: Word) -> bool:
    return touches(word, glyph) and word.style == glyph.style


def _split_at_leader(word: Word) -> Iterator[Word]:
    """`Total.......12.50` is three words. Their places are estimated."""
    width = (word.right - word.left) / len(word.text)
    left = word.left
    for part in filter(None, re.split(r"(\.{4,}|_{3,})", word.text)):
        right = left + width * len(part)
        yield replace(word, text=unicodedata.normalize("NFC", part), left=left, right=right)
        left = right


def _lies_on(char: Drawn, shapes: Sequence[Drawn]) -> bool:
    x, y = (char["x0"] + char["x1"]) / 2, (char["top"] + char["bottom"]) / 2
    return any(s["x0"] <= x <= s["x1"] and s["top"] <= y <= s["bottom"] for s in shapes)


def _is_white(colour: object) -> bool:
    return colour in (1, (1,), (1, 1, 1), (0, 0, 0, 0))


def _shade(colour: object) -> str:
    return "" if colour in (None, 0, (0,), (0, 0, 0), (0, 0, 0, 1)) else str(colour)
