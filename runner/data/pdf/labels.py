"""The value that a caption names: the one beside it or below it.

A page does not say which text is a caption and which a value, so this goes by what a reader goes
by: colons, figures, type and alignment. Wherever two readings remain, it gives neither.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.base.errors import Failed
from runner.data.numbers import quoted
from runner.data.pdf import neighbours
from runner.data.pdf.captions import (
    Caption,
    caption_key,
    captions_like,
    find_captions,
    has_colon,
    holds_caption_and_figure,
)
from runner.data.pdf.figures import FigureKind, is_currency, without_currency
from runner.data.pdf.page import UNKNOWN, Page, Phrase
from runner.data.pdf.surroundings import FAR, Surroundings, with_currencies_joined

_USE_LAYOUT = "See the page with read: layout, and take the value from that with extract."


@dataclass(frozen=True, slots=True)
class _LabelReading:
    """What one occurrence of a caption may mean. With no `doubt`, there is exactly one value."""

    page: int
    values: tuple[str, ...]
    doubt: str = ""


def value_of(path: Path, pages: Sequence[Page], label: str) -> str:
    if not caption_key(label):
        raise Failed("label is empty")
    readers = [_CaptionReader(page, each) for page in pages for each in find_captions(page, label)]
    findings = [finding for reader in readers if (finding := reader.read())]
    if not findings:
        raise _not_found(path, pages, label, readers)
    certain = next((finding for finding in findings if not finding.doubt), None)
    for finding in findings:
        if certain and without_currency(certain.values[0]) in map(without_currency, finding.values):
            continue
        if finding.doubt or not certain:
            message = f"{path}, page {finding.page}: {quoted(label)} {finding.doubt}"
            raise Failed(message, _USE_LAYOUT)
        raise Failed(
            f"{path}: {quoted(label)} is {quoted(certain.values[0])} on page {certain.page}, "
            f"and {quoted(finding.values[0])} on page {finding.page}",
            "Use a caption that stands only once, or name the page, as in pages: 1.",
        )
    assert certain
    if UNKNOWN in certain.values[0]:
        raise Failed(f"{path}: the value of {quoted(label)} has a character that gives no text")
    return certain.values[0]


def _not_found(
    path: Path, pages: Sequence[Page], label: str, readers: Sequence["_CaptionReader"]
) -> Failed:
    similar = dict.fromkeys(text for page in pages for text in captions_like(page, label))
    others = [quoted(text) for text in similar if caption_key(text) != caption_key(label)][:6]
    hint = f"A caption must be given whole. These hold it: {', '.join(others)}."
    if not readers:
        return Failed(f"{path} has no caption {quoted(label)}", hint if others else _USE_LAYOUT)
    place = f"{path}, page {readers[0].page.number}: {quoted(label)}"
    if any(reader.around.heads_a_column() for reader in readers):
        return Failed(f"{place} heads a column of a table", hint if others else "Use read: table.")
    return Failed(f"{place} has no value beside or below it", hint if others else _USE_LAYOUT)


class _CaptionReader:
    def __init__(self, page: Page, caption: Caption) -> None:
        self.page, self.caption = page, caption
        self.around = Surroundings(page, caption)
        self.phrase, self.row = self.around.phrase, self.around.row
        self.has_colon = self.around.has_colon

    def read(self) -> _LabelReading | None:
        if self.caption.inline:
            return self._read_inline()
        if self.around.heads_a_column():
            return None
        beside, below = self._beside(), self._below()
        if beside and below:
            value = self._choose(beside, below)
            if value is None:
                why = f"could be {quoted(beside.text)} beside it, or {quoted(below.text)} below it"
                return self._doubt(why, beside.text, below.text)
        else:
            value = beside or below
        if value is None or not value.text:
            return None
        if doubt := self._doubt_about(value, is_beside=value is beside):
            return self._doubt(doubt, value.text)
        return _LabelReading(self.page.number, (self._with_further_lines(value),))

    def _doubt(self, why: str, *values: str) -> _LabelReading:
        return _LabelReading(self.page.number, values, why)

    def _read_inline(self) -> _LabelReading | None:
        value, following = self.caption.inline, next(iter(self.row), None)
        if self.caption.is_unclear:
            return self._doubt(f"is followed by {quoted(value)} and then by another colon")
        if self.page.is_overprinted(self.phrase):
            return self._doubt("has two texts printed over each other", value)
        if self.caption.ends_phrase and following and following.figure:
            if is_currency(value):
                return _LabelReading(self.page.number, (f"{value} {following.text}",))
            # "VAT 19%" may be a caption with a value, or a caption of its own.
            if not self.has_colon or neighbours.ems_between(self.phrase, following) < 2:
                why = f"could be {quoted(value)} or {quoted(following.text)}"
                return self._doubt(why, value, following.text)
        if is_currency(value) and not self.has_colon:
            return None
        lower = neighbours.next_line(self.page, self.phrase)
        if lower and self.caption.ends_phrase and self._runs_on(value, lower):
            return self._doubt(f"is {quoted(value)}, which may go on in the next line", value)
        upper = neighbours.previous_line(self.page, self.phrase)
        if upper and self.phrase.text[0].islower() and upper.text[-1].isalpha():
            return self._doubt(f"may be the end of a text that starts {quoted(upper.text)}", value)
        return _LabelReading(self.page.number, (value,))

    def _runs_on(self, value: str, lower: Phrase) -> bool:
        return not has_colon(lower) and (value[-1] in "-/," or bool(lower.figure))

    def _beside(self) -> Phrase | None:
        """The next phrase on the line, unless it is a caption or belongs to one."""
        value = next(iter(self.row), None)
        if value is None or value.is_field:
            return value
        if has_colon(value) or self.around.is_beyond_the_values(value):
            return None
        if value.figure:
            return value
        if self.around.is_set_like_it(value) and self.around.has_own_figure(value):
            return None
        is_near = neighbours.ems_between(self.phrase, value) <= FAR
        return value if is_near or self.around.is_in_a_list(value) else None

    def _below(self) -> Phrase | None:
        value = neighbours.under(self.page, self.phrase)
        if value is None or has_colon(value) or self.around.has_caption_on_its_left(value):
            return None
        in_cell = neighbours.cell_of(self.page, self.phrase) is not None
        is_indented = abs(value.left - self.phrase.left) < 1.5 * self.phrase.size
        if not (in_cell or is_indented or value.aligns_with(self.phrase)):
            return None
        if value.figure or value.is_field:
            return self._with_currency(value)
        after = neighbours.right_of(self.page, value)
        is_next_row = bool(self.row and after and after.aligns_with(self.row[0]))
        if is_next_row:
            # The next row of a list, unless both rows are of another shape: captions over values.
            if not self.around.is_set_like_it(self.row[0]):
                return None
            if value.style == self.phrase.style and (self.has_colon or self.around.is_a_list()):
                return None
        elif after and after.figure and value.style == self.phrase.style:
            return None
        if value.style == self.phrase.style and not self.has_colon and not is_next_row:
            # Two lines in one type are a paragraph, unless the neighbours show a row of captions.
            return value if self.row and self.around.has_own_figure(self.row[0]) else None
        return value

    def _choose(self, beside: Phrase, below: Phrase) -> Phrase | None:
        if beside.is_field != below.is_field:
            return beside if beside.is_field else None
        if beside.is_field:
            return beside if neighbours.ems_between(self.phrase, beside) <= FAR else None
        is_far = neighbours.ems_between(self.phrase, beside) > FAR
        is_close_below = below.middle - self.phrase.middle < 1.8 * max(self.phrase.size, below.size)
        if beside.figure and not below.figure:
            is_plain = not is_far or not is_close_below or beside.style == self.phrase.style
            return beside if is_plain or self.around.is_in_a_list(beside) else None
        if not beside.figure and beside.style == self.phrase.style != below.style:
            return below
        if not beside.figure and beside.style == self.phrase.style and not self.has_colon:
            return below if self.around.is_a_row_of_captions() else None
        return beside if not below.figure and not is_close_below else None

    def _doubt_about(self, value: Phrase, *, is_beside: bool) -> str:
        if self.page.is_overprinted(value) or self.page.is_overprinted(self.phrase):
            return "has two texts printed over each other"
        if other := self.around.rest_of_caption(value, is_beside=is_beside):
            return f"may be part of a longer caption, together with {quoted(other.text)}"
        if holds_caption_and_figure(value):
            where = "beside" if is_beside else "below"
            return f"has {quoted(value.text)} {where} it, which may be another caption and value"
        if not is_beside or value.is_field:
            return ""
        lower = neighbours.next_line(self.page, value)
        is_whole = value.figure and value.text[-1] not in "-/"
        if (
            lower
            and is_whole
            and lower.figure is value.figure
            and self.around.is_uncaptioned(lower)
        ):
            return f"is {quoted(value.text)}, which may go on in the next line"
        after = next(iter(self.row[1:]), None)
        if after and after.figure and not self.around.has_caption_above(after):
            return f"has several values beside it: {quoted(value.text)} and {quoted(after.text)}"
        if self.around.has_caption_above(value) and not self.around.is_in_a_list(value):
            return f"has {quoted(value.text)} beside it, which may belong to the text above that"
        return ""

    def _with_currency(self, value: Phrase) -> Phrase:
        line = sorted([value, *neighbours.on_line(self.page, value)], key=lambda each: each.left)
        near = [each for each in line if abs(each.centre - value.centre) < 8 * value.size]
        return next(each for each in with_currencies_joined(near) if value.words[0] in each.words)

    def _with_further_lines(self, value: Phrase) -> str:
        """Text may go on for several lines, as an address does. A figure does only if it wraps."""
        text, last = value.text, value
        while (lower := neighbours.next_line(self.page, last)) and not has_colon(lower):
            if not self.around.is_uncaptioned(lower):
                break
            if value.figure is FigureKind.REFERENCE and text[-1] in "-/":
                text += lower.text
            elif value.figure:
                break
            else:
                text += f"\n{lower.text}"
            last = lower
        return text
