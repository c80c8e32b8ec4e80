"""A page as words, phrases and rules. Places are in points, from the top left corner.

Distances between texts are measured in ems, that is, in multiples of the font size.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from runner.data.pdf.figures import FigureKind, figure_kind

# Stands for a glyph that has no text.
UNKNOWN = "\ufffd"
# Lines of one paragraph are at most this many ems apart.
LINE_SPACING = 1.55
_LEADER = re.compile(r"[._…·]{3,}|…")


class Style(NamedTuple):
    size: float
    bold: bool = False
    colour: str = ""


class Rule(NamedTuple):
    """A horizontal or vertical line: where it lies across its direction, and its two ends."""

    at: float
    start: float
    end: float


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    style: Style
    # The file has a space character before it, or after it.
    after_space: bool = False
    before_space: bool = False
    # The whole value of a form field, which may be empty or hold several lines.
    is_field: bool = False


@dataclass(frozen=True, eq=False)
class Phrase:
    """Words on one line with no more than a space between them."""

    words: tuple[Word, ...]

    @cached_property
    def text(self) -> str:
        parts = [self.words[0].text]
        for before, word in zip(self.words, self.words[1:], strict=False):
            parts.append(word.text if touches(before, word) else f" {word.text}")
        return "".join(parts)

    @cached_property
    def figure(self) -> FigureKind | None:
        return figure_kind(self.text)

    @cached_property
    def size(self) -> float:
        return max(word.style.size for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def baseline(self) -> float:
        return self.words[0].baseline

    @property
    def middle(self) -> float:
        return self.baseline - 0.3 * self.size

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def style(self) -> Style:
        return self.words[0].style

    @property
    def is_field(self) -> bool:
        return self.words[0].is_field

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and left < self.right

    def aligns_with(self, other: "Phrase") -> bool:
        """Whether the two share their left edge, their right edge or their centre."""
        offsets = (self.left - other.left, self.right - other.right, self.centre - other.centre)
        return min(map(abs, offsets)) <= 0.5 * self.size


Line = list[Phrase]


@dataclass(frozen=True, eq=False)
class Page:
    number: int
    # In the order in which the file stores them.
    words: Sequence[Word]
    horizontals: Sequence[Rule] = ()
    verticals: Sequence[Rule] = ()
    # Text that does not run from left to right, such as a watermark or a note in the margin.
    turned: Sequence[str] = field(default=())

    @cached_property
    def lines(self) -> list[Line]:
        """From top to bottom, each from left to right."""
        words = [word for word in self.words if not _LEADER.fullmatch(word.text)]
        return [self._phrases(line) for line in _by_line(words)]

    @cached_property
    def phrases(self) -> list[Phrase]:
        return sorted((phrase for line in self.lines for phrase in line), key=_middle)

    def between(self, top: float, bottom: float) -> list[Phrase]:
        """The phrases whose middle lies at these heights, from top to bottom."""
        first = bisect_left(self.phrases, top, key=_middle)
        return self.phrases[first : bisect_right(self.phrases, bottom, key=_middle)]

    def has_rule_under(self, upper: Phrase, lower: Phrase) -> bool:
        return _crosses(self.horizontals, upper.middle, lower.middle, upper.centre)

    def rules_across(self, phrase: Phrase) -> list[float]:
        """Where vertical rules cross the phrase's line."""
        return [rule.at for rule in self.verticals if rule.start <= phrase.middle <= rule.end]

    def is_overprinted(self, phrase: Phrase) -> bool:
        """Other text lies at the same place. One of the two may be covered or cut off."""
        reach = 0.4 * phrase.size
        return any(
            other.words[0] not in phrase.words
            and other.overlaps(phrase.left + reach, phrase.right - reach)
            for other in self.between(phrase.middle - reach, phrase.middle + reach)
            if other.text and not (other.is_field or phrase.is_field)
        )

    def _phrases(self, line: list[Word]) -> Line:
        groups: list[list[Word]] = []
        for word in line:
            # The last group but one may still be open, where one text runs under another.
            group = next((each for each in groups[-2:] if self._continues(each[-1], word)), None)
            if group is None:
                groups.append([word])
            else:
                group.append(word)
        return [Phrase(tuple(group)) for group in groups]

    def _continues(self, before: Word, word: Word) -> bool:
        size = min(before.style.size, word.style.size)
        gap = (word.left - before.right) / size
        middle = word.baseline - 0.3 * size
        if before.is_field or word.is_field or gap < -0.3:
            return False
        if _crosses(self.verticals, before.right - 0.5, word.left + 0.5, middle):
            return False
        spaced = before.before_space and word.after_space
        if before.text[-1].isdigit() and word.text[0].isdigit():
            # 4 and 375.00 in two narrow columns must not become 4 375.00.
            return gap < (0.7 if spaced else 0.1 if self._has_spaces else 0.36)
        return gap < (0.95 if spaced else 0.5 if self._has_spaces else 0.65)

    @cached_property
    def _has_spaces(self) -> bool:
        """Some writers, such as TeX, store gaps instead of space characters."""
        return sum(word.after_space for word in self.words) > len(self.words) / 10


def touches(before: Word, word: Word) -> bool:
    """Whether the two are parts of one word."""
    gap = (word.left - before.right) / min(before.style.size, word.style.size)
    return gap < 0.15 and not (before.before_space and word.after_space)


def _middle(phrase: Phrase) -> float:
    return phrase.middle


def _crosses(rules: Sequence[Rule], low: float, high: float, along: float) -> bool:
    """`rules` are sorted."""
    near = rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]
    return any(rule.start <= along <= rule.end for rule in near)


def _by_line(words: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        first = lines[-1][0] if lines else None
        if first and word.baseline - first.baseline <= 0.4 * min(first.style.size, word.style.size):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.left) for line in lines]
