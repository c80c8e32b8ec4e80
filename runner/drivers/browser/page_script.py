"""The script that looks at a page from inside it."""

import json
from functools import cache
from pathlib import Path

from runner.base.text import INVISIBLE
from runner.ui import roles

_PARTS = (
    "tree roles text labels suspects find describe reading changes pointing forms typing painted"
    " widgets popups picking rereading pasting"
    " names cells lines sweep halves copies headers columns tables regions undrawn pagers"
)


@cache
def page_script(*last: str) -> str:
    """An expression whose value has `call(json)` and `elementOf(number)`. It sets no global.

    Other `last` parts make something else of the same helpers.
    """
    vocabulary = {
        "roles": sorted(roles.ROLES),
        "fields": sorted(roles.FIELDS),
        "toggles": sorted(roles.TOGGLES),
        "controls": sorted(roles.CONTROLS),
        "invisible": INVISIBLE,
        "synonyms": list(roles.SYNONYMS.items()),
    }
    folder = Path(__file__).with_name("page")
    parts = (*_PARTS.split(), *(last or ["calls"]))
    body = "\n".join((folder / f"{part}.js").read_text("utf-8") for part in parts)
    return f'(() => {{"use strict"; const VOCABULARY = {json.dumps(vocabulary)};\n{body}}})()'
