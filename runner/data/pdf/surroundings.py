"""What the text around a caption says about it: whether it is in a list, a header or a row."""

import re
from collections.abc import Sequence
from dataclasses import replace

from runner.data.pdf import neighbours
from runner.data.pdf.captions import Caption, has_colon
from runner.data.pdf.figures import FigureKind, is_currency, names_item_column
from runner.data.pdf.page import Page, Phrase

# Text that is more ems than this from a caption may belong to another block of the page.
FAR = 10


class Surroundings:
    def __init__(self, page: Page, caption: Caption) -> None:
        self.page, self.caption = page, caption
        self.phrase = caption.phrases[-1]
        self.has_colon = caption.has_colon
        # A caption of two lines may have its value beside either, or between them.
        self.row = self._row_beside()
        if self.row and self.row[0].text.startswith(":") and not caption.inline:
            self.has_colon = True
            self.row[0:1] = _without_colon(self.row[0])
        self.row = with_currencies_joined(self.row)

    def heads_a_column(self) -> bool:
        """Whether it is a header over the lines of a table, and so names no single value."""
        page = self.page
        others = neighbours.on_line(page, self.phrase)
        headers = [other for other in others if other.style == self.phrase.style]
        if not headers or (self.row and self.row[0].figure):
            return False
        if self.has_colon and not all(other.text.endswith(":") for other in others):
            return False
        names_items = any(names_item_column(other.text) for other in headers)
        if names_items and not self.has_colon and not any(other.figure for other in others):
            return True
        if self._is_over_a_line_item(headers):
            return True
        if not self._has_two_figures_under(self.phrase):
            return False
        # The second may belong to something else, if all else looks like one row of figures.
        cells = [neighbours.under(page, other) for other in headers]
        has_words = any(not (cell and cell.figure) for cell in cells)
        return has_words or any(map(self._has_two_figures_under, headers))

    def is_a_list(self) -> bool:
        """In a block that is all in one type, whether the second column holds the values."""
        upper = neighbours.over(self.page, self.phrase)
        if any(caption is upper and after.figure for caption, after in self._rows_around()):
            return True
        # Under a header, all the figures would be of one kind.
        kinds = set()
        caption: Phrase | None = self.phrase
        while caption := caption and neighbours.under(self.page, caption):
            after = neighbours.right_of(self.page, caption)
            if caption.figure or not (after and after.aligns_with(self.row[0])):
                break
            kinds.add(after.figure)
        return len(kinds) > 1

    def is_a_row_of_captions(self) -> bool:
        """In a block that is all in one type: a list never has two figures side by side."""
        line = sorted([self.phrase, *neighbours.on_line(self.page, self.phrase)], key=_left)
        lower = [neighbours.under(self.page, each) for each in line]
        figures = [index for index, each in enumerate(lower) if each and each.figure]
        has_odd_and_even = len({index % 2 for index in figures}) > 1
        return has_odd_and_even and not any(each.figure for each in line)

    def is_set_like_it(self, phrase: Phrase) -> bool:
        """Whether it could be another caption of the same block."""
        is_words = not (phrase.figure or phrase.is_field or phrase.text[0].isdigit())
        return is_words and phrase.style == self.phrase.style

    def has_own_figure(self, phrase: Phrase) -> bool:
        """Whether a figure stands below it or right beside it, as one does with a caption."""
        after = neighbours.right_of(self.page, phrase)
        if after and (after.figure or after.is_field):
            return True
        lower = neighbours.under(self.page, phrase)
        if not (lower and (lower.figure or lower.is_field)):
            return False
        # In a list of captions and values, the figure below is the next caption's.
        before = neighbours.left_of(self.page, lower)
        is_next_row = before and before.style == self.phrase.style and not before.figure
        return not (is_next_row and before and before.aligns_with(self.phrase))

    def is_in_a_list(self, value: Phrase) -> bool:
        return any(after.aligns_with(value) for _, after in self._rows_around())

    def is_beyond_the_values(self, value: Phrase) -> bool:
        """In a list with an empty value, the next text on that line is something else."""
        ends = [
            after.right
            for other, after in self._rows_around()
            if other.style == self.phrase.style and has_colon(other) == has_colon(self.phrase)
        ]
        return bool(ends) and max(ends) + value.size < value.left

    def has_caption_above(self, value: Phrase) -> bool:
        if neighbours.ems_between(self.phrase, value) <= FAR:
            return False
        upper = neighbours.over(self.page, value, 1.8)
        if upper is None or re.search(r"\d", upper.text) or not upper.aligns_with(value):
            return False
        return not self.page.has_rule_under(upper, value) and not names_item_column(upper.text)

    def has_caption_on_its_left(self, value: Phrase) -> bool:
        before = neighbours.left_of(self.page, value)
        if before is None or before.figure or before.is_field or is_currency(before.text):
            return False
        if before.text.endswith(":"):
            return True
        # In a row of values under a row of captions, the text on the left has its own caption.
        upper = neighbours.over(self.page, before)
        is_a_value = upper in neighbours.on_line(self.page, self.phrase)
        return not is_a_value and neighbours.ems_between(before, value) <= FAR / 2

    def is_uncaptioned(self, phrase: Phrase) -> bool:
        """Whether nothing stands before it, under this caption."""
        before = neighbours.left_of(self.page, phrase)
        return before is None or before.right <= self.phrase.left

    def rest_of_caption(self, value: Phrase, *, is_beside: bool) -> Phrase | None:
        """A line above or below that may be part of the caption, as "Due" is above "date"."""
        first = self.caption.phrases[0]
        upper = neighbours.previous_line(self.page, first)
        lower = neighbours.next_line(self.page, self.phrase) if is_beside else None
        for other, top, bottom in ((upper, upper, first), (lower, self.phrase, lower)):
            if not (other and top and bottom) or top.text.endswith(":") or other.figure:
                continue
            if re.search(r":.*\w|\d[.,]\d", other.text) or (other is lower and self.has_colon):
                continue
            if not is_beside:
                return other
            after = neighbours.right_of(self.page, other)
            if after and after is not value and after.left <= value.right:
                continue
            # A line wraps only where its next word does not fit.
            word = bottom.words[0]
            would_fit = top.right + word.right - word.left + 4 * top.size < value.left
            if bottom.text[0].islower() or bottom.text.isupper() > top.text.isupper():
                return other
            if not would_fit or (other is lower and has_colon(other) and not after):
                return other
        return None

    def _row_beside(self) -> list[Phrase]:
        first, last = self.caption.phrases[0], self.phrase
        if first is last:
            return neighbours.to_the_right(self.page, last)
        level = self.page.between(first.middle - 0.45 * first.size, last.middle + 0.45 * last.size)
        beside = [other for other in level if other.left > max(first.right, last.right)]
        return sorted(beside, key=lambda other: other.left)

    def _rows_around(self) -> list[tuple[Phrase, Phrase]]:
        """The captions right above and below this one, each with what stands beside it."""
        around = (
            neighbours.over(self.page, self.caption.phrases[0]),
            neighbours.under(self.page, self.phrase),
        )
        rows = []
        for other in around:
            if other and not other.figure and other.aligns_with(self.phrase):
                beside = neighbours.to_the_right(self.page, other)
                beside = with_currencies_joined([each for each in beside if each.text != ":"])
                rows += [(other, beside[0])] if beside else []
        return rows

    def _is_over_a_line_item(self, headers: Sequence[Phrase]) -> bool:
        """Whether the row below is a description and then only numbers, one of them ours."""
        first, *rest = (neighbours.under(self.page, each) for each in (*headers, self.phrase))
        if len(rest) < 2 or first is None or first.figure or headers[0].left > self.phrase.left:
            return False
        return all(cell and cell.figure is FigureKind.NUMBER for cell in rest)

    def _has_two_figures_under(self, phrase: Phrase) -> bool:
        first = neighbours.under(self.page, phrase)
        second = first and first.figure and neighbours.under(self.page, first, 6)
        return bool(first and second and second.figure is first.figure)


def with_currencies_joined(row: Sequence[Phrase]) -> list[Phrase]:
    """Accountants set a currency or a sign apart from its amount."""
    joined: list[Phrase] = []
    for phrase in row:
        last = joined[-1] if joined else None
        if last and _belong_together(last, phrase):
            joined[-1] = Phrase(last.words + phrase.words)
        else:
            joined.append(phrase)
    return joined


def _belong_together(left: Phrase, right: Phrase) -> bool:
    if right.figure is FigureKind.NUMBER:
        return is_currency(left.text) or left.text in ("-", "−", "–", "(")
    is_suffix = is_currency(right.text) or right.text in ("-", "−", ")", "CR", "DR")
    is_near = neighbours.ems_between(left, right) < 3
    return left.figure is FigureKind.NUMBER and is_suffix and is_near


def _left(phrase: Phrase) -> float:
    return phrase.left


def _without_colon(phrase: Phrase) -> list[Phrase]:
    """Colons may stand in a column of their own, between captions and values."""
    first, *rest = phrase.words
    words = [replace(first, text=first.text[1:]), *rest] if first.text != ":" else rest
    return [Phrase(tuple(words))] if words else []
