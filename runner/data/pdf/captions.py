"""Finding a caption on a page: the whole caption, and not a part of a longer one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from runner.base.text import without_invisible
from runner.data.pdf import neighbours
from runner.data.pdf.figures import figure_kind, is_currency
from runner.data.pdf.page import Page, Phrase

# What separates several captions with their values on one line.
_SEPARATOR = re.compile(r" [|·•] | [-–—/] (?=[^\W\d])|[,;] (?=[^\d:]+:)")
# A colon that is not part of a time or an address on the web.
_COLON = re.compile(r"(?<!\d):(?!//)|:(?![\d/])|：")
_NUMBER_SIGN = re.compile(r"(?i)(?:\b(?:no|nr|n°|nº|number|num[eé]ro)|nummer|#|№)\.?$")


@dataclass(frozen=True, slots=True)
class Caption:
    # The phrase that holds it. Of a caption that wraps, both lines.
    phrases: tuple[Phrase, ...]
    # The value that follows it within the phrase.
    inline: str = ""
    has_colon: bool = False
    # It is the last thing in its phrase, apart from `inline`.
    ends_phrase: bool = True
    # Where `inline` ends cannot be told.
    is_unclear: bool = False


def caption_key(text: str) -> str:
    """What two spellings of a caption share. Spaces do not count: a title may be spaced out."""
    folded = unicodedata.normalize("NFKC", without_invisible(text).replace("°", "º")).casefold()
    return "".join(folded.replace("’", "'").split()).rstrip(":*.")


def has_colon(phrase: Phrase) -> bool:
    """Whether it is a caption by its punctuation, with or without a value of its own."""
    return not phrase.is_field and _COLON.search(phrase.text) is not None


def holds_caption_and_figure(phrase: Phrase) -> bool:
    """Such as `Invoice no 77` or `Total 11.90`, and unlike `Net 30` or `Elm Road 1`."""
    words, _, last = phrase.text.rpartition(" ")
    if phrase.is_field or phrase.figure or not figure_kind(last):
        return False
    is_precise = re.search(r"\d[-/.,]\d\d", last) and not re.search(r"\d", words)
    return bool(is_precise or _NUMBER_SIGN.search(words))


def find_captions(page: Page, label: str) -> Iterator[Caption]:
    key = caption_key(label)
    for phrase in page.phrases:
        own_key = caption_key(phrase.text)
        if phrase.is_field or not own_key:
            continue
        if key in own_key:
            yield from _within(phrase, key)
        elif key.startswith(own_key.rstrip("-")) and (lower := neighbours.next_line(page, phrase)):
            joined = (own_key + caption_key(lower.text), own_key[:-1] + caption_key(lower.text))
            if key == joined[0] or (own_key.endswith("-") and key == joined[1]):
                yield Caption((phrase, lower), has_colon=has_colon(lower))


def captions_like(page: Page, label: str) -> Iterator[str]:
    """The longer captions that contain the label, for a message."""
    for phrase in page.phrases:
        for part in _SEPARATOR.split(phrase.text):
            caption = _COLON.split(part)[0].strip()
            if caption_key(label) in caption_key(caption) and len(caption) < len(label) + 30:
                yield caption


def _within(phrase: Phrase, key: str) -> Iterator[Caption]:
    if caption_key(phrase.text) == key:
        yield Caption((phrase,), has_colon=has_colon(phrase))
        return
    parts = _SEPARATOR.split(phrase.text)
    for index, part in enumerate(parts):
        # A dash may as well be part of a caption or a value: "Total - net", "Smith - Jones".
        captioned = [other for other in parts if _COLON.search(other) or re.search(r"\d", other)]
        if len(captioned) < len(parts) and not re.search(" [|·•] ", phrase.text):
            yield from _in_part(phrase, phrase.text, key, is_last=True)
            return
        yield from _in_part(phrase, part, key, is_last=index == len(parts) - 1)


def _in_part(phrase: Phrase, text: str, key: str, *, is_last: bool) -> Iterator[Caption]:
    """`text` may be `A: 1 B: 2`. Between two colons stand a value and then the next caption."""
    first, *pieces = (piece.strip() for piece in _COLON.split(text))
    if not pieces:
        if value := _after_bare_caption(first, key):
            yield Caption((phrase,), value, ends_phrase=is_last and first.endswith(value))
        return
    caption = first
    for index, piece in enumerate(pieces, 1):
        is_final = index == len(pieces)
        value, next_caption = (piece, "") if is_final else _value_and_caption(piece)
        if caption_key(caption) == key and (value or is_last):
            yield Caption(
                (phrase,),
                value or piece,
                has_colon=True,
                ends_phrase=is_last and is_final,
                is_unclear=bool(piece) and not value,
            )
        caption = next_caption


def _value_and_caption(text: str) -> tuple[str, str]:
    """Only a figure shows where it ends. Two empty texts if there is none."""
    words = text.split()
    for count in range(len(words) - 1, 0, -1):
        if figure_kind(" ".join(words[:count])):
            return " ".join(words[:count]), " ".join(words[count:])
    return "", ""


def _after_bare_caption(text: str, key: str) -> str:
    """With no colon, only a figure ends a caption: `Total 5.00` has one, `Total VAT 5.00` not."""
    ends = [end for end in range(1, len(text)) if caption_key(text[:end]) == key]
    if not ends:
        return ""
    caption, rest = text[: ends[-1]], text[ends[-1] :].strip()
    if caption[-1].isalnum() and not (rest[0] in "#№" or is_currency(rest[0])):
        return ""
    if figure_kind(rest):
        return rest
    # "Invoice no. 17 of 3 May": after a word for "number", one word is the number.
    number, _, after = rest.partition(" ")
    is_numbered = _NUMBER_SIGN.search(caption.strip()) and figure_kind(number)
    return number.rstrip(",") if is_numbered and after[:1].islower() else ""
