"""What stands beside, below and above a phrase."""

from runner.data.pdf.page import Page, Phrase

# A value under its caption is at most this many ems lower.
_BELOW = 2.9
# The widest spacing of lines that may still be one paragraph.
_PARAGRAPH = 1.75


def on_line(page: Page, phrase: Phrase) -> list[Phrase]:
    """The others at its height, from left to right. They may be set in another size."""
    near = page.between(phrase.middle - 2 * phrase.size, phrase.middle + 2 * phrase.size)
    level = [
        other
        for other in near
        if other is not phrase
        and abs(other.middle - phrase.middle) <= 0.45 * max(phrase.size, other.size)
    ]
    return sorted(level, key=lambda other: other.left)


def to_the_right(page: Page, phrase: Phrase) -> list[Phrase]:
    return [other for other in on_line(page, phrase) if other.left > phrase.centre]


def right_of(page: Page, phrase: Phrase) -> Phrase | None:
    return next(iter(to_the_right(page, phrase)), None)


def left_of(page: Page, phrase: Phrase) -> Phrase | None:
    before = [other for other in on_line(page, phrase) if other.right < phrase.centre]
    return before[-1] if before else None


def under(page: Page, phrase: Phrase, ems: float = _BELOW) -> Phrase | None:
    """The nearest phrase that lies at least partly under this one."""
    lower = page.between(phrase.middle + 0.6 * phrase.size, phrase.middle + 2 * ems * phrase.size)
    found = next((other for other in lower if _shares_column(page, phrase, other)), None)
    if found and found.middle - phrase.middle <= ems * max(phrase.size, found.size):
        return found
    return None


def over(page: Page, phrase: Phrase, ems: float = _BELOW) -> Phrase | None:
    upper = page.between(phrase.middle - ems * phrase.size, phrase.middle - 0.6 * phrase.size)
    return next((other for other in reversed(upper) if _shares_column(page, phrase, other)), None)


def next_line(page: Page, phrase: Phrase) -> Phrase | None:
    """What would continue the phrase, if the two were one paragraph."""
    lower = under(page, phrase, _PARAGRAPH)
    return lower if lower and _is_one_paragraph(page, phrase, lower) else None


def previous_line(page: Page, phrase: Phrase) -> Phrase | None:
    upper = over(page, phrase, _PARAGRAPH)
    return upper if upper and _is_one_paragraph(page, upper, phrase) else None


def ems_between(left: Phrase, right: Phrase) -> float:
    return (right.left - left.right) / left.size


def cell_of(page: Page, phrase: Phrase) -> tuple[float, float] | None:
    """The vertical rules on either side of it, if it has both to itself."""
    rules = page.rules_across(phrase)
    left = max((at for at in rules if at <= phrase.left + 1), default=None)
    right = min((at for at in rules if at >= phrase.right - 1), default=None)
    if left is None or right is None:
        return None
    is_shared = any(left < other.centre < right for other in on_line(page, phrase))
    return None if is_shared else (left, right)


def _shares_column(page: Page, phrase: Phrase, other: Phrase) -> bool:
    if other.overlaps(phrase.left, phrase.right):
        return True
    cell = cell_of(page, phrase) if page.verticals else None
    return cell is not None and cell[0] < other.centre < cell[1] and cell == cell_of(page, other)


def _is_one_paragraph(page: Page, upper: Phrase, lower: Phrase) -> bool:
    if upper.is_field or lower.is_field or page.has_rule_under(upper, lower):
        return False
    return upper.words[-1].style == lower.style and upper.aligns_with(lower)
