"""What was filled into a form, or typed onto a page. Neither is part of the page's own content."""

from collections.abc import Iterator, Sequence
from typing import Any

from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import Matrix, apply_matrix_rect, decode_text
from pdfplumber.page import Page as PlumberPage

from runner.data.pdf.page import Style, Word

# Flags of an annotation and of a field, from the PDF standard.
_HIDDEN = 1 << 1 | 1 << 5
_PASSWORD_OR_PUSH_BUTTON = 1 << 13 | 1 << 16
_DEEPEST_FIELD = 20
_STYLE = Style(10)


def filled_words(page: PlumberPage, matrix: Matrix, printed: Sequence[Word]) -> Iterator[Word]:
    """`matrix` leads from the file's coordinates to the page as it is shown."""
    for reference in resolve1(page.page_obj.annots) or ():
        annotation = resolve1(reference)
        if not isinstance(annotation, dict) or (text := _shown_text(annotation)) is None:
            continue
        x0, y0, x1, y1 = map(resolve1, resolve1(annotation["Rect"]))
        left, low, right, high = apply_matrix_rect(matrix, (x0, y0, x1, y1))
        left, right = left + page.bbox[0], right + page.bbox[0]
        top, bottom = page.bbox[3] - high, page.bbox[3] - low
        under = (w.text for w in printed if left <= w.left < right and top < w.baseline < bottom)
        # A form that was flattened can keep its fields, above the same text.
        if right > left and not (text and "".join(under) == "".join(text.split())):
            # A tall box starts with its first line; in a low one, the line is in the middle.
            baseline = min((top + bottom) / 2, top + 12) + 0.3 * _STYLE.size
            yield Word(text, left, right, baseline, _STYLE, is_field=True)


def _shown_text(annotation: dict[str, Any]) -> str | None:
    if (resolve1(annotation.get("F")) or 0) & _HIDDEN:
        return None
    subtype = _text(annotation.get("Subtype"))
    if subtype == "FreeText":
        return _text(annotation.get("Contents")) or None
    if subtype != "Widget" or (_inherited(annotation, "Ff") or 0) & _PASSWORD_OR_PUSH_BUTTON:
        return None
    value = _inherited(annotation, "V")
    match _text(_inherited(annotation, "FT")):
        case "Tx":
            return _text(value)
        case "Btn":
            return "[ ]" if _text(annotation.get("AS", value)) in ("", "Off") else "[x]"
        case "Ch":
            options = map(resolve1, _inherited(annotation, "Opt") or ())
            shown = {_text(pair[0]): _text(pair[-1]) for pair in options if isinstance(pair, list)}
            chosen = map(_text, value if isinstance(value, list) else [value])
            return ", ".join(shown.get(each, each) for each in chosen)
    return None


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if not isinstance(field, dict):
            break
        if key in field:
            return resolve1(field[key])
        field = resolve1(field.get("Parent"))
    return None


def _text(value: object) -> str:
    value = resolve1(value)
    if isinstance(value, PDFStream):
        value = value.get_data()
    if isinstance(value, PSLiteral):
        value = value.name
    if isinstance(value, bytes):
        value = value.decode("utf-8-sig") if value[:3] == b"\xef\xbb\xbf" else decode_text(value)
    return "" if value is None else "\n".join(str(value).strip().splitlines())
