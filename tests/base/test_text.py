from decimal import Decimal

import pytest

from runner.base.text import without_invisible
from runner.data.numbers import parse_number
from runner.ui.targets import TextMatch

MARKS = "\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\u2066\u2069\ufeff"


@pytest.mark.parametrize("mark", MARKS, ids=ascii)
def test_an_invisible_character_matters_on_neither_side(mark):
    marked = f"{mark}Steuer{mark}nummer {mark} 7{mark}"
    assert without_invisible(marked) == "Steuernummer  7"
    assert TextMatch("Steuernummer 7").holds(marked)
    assert TextMatch(marked).holds("Steuernummer 7")
    assert TextMatch("Steuernummer  7").holds(marked, exact=True)
    assert TextMatch(r"^Steuernummer \d$", "matches").holds(marked)
    assert parse_number(f"{mark}-{mark}${mark}1,587.50{mark}") == Decimal("-1587.50")


@pytest.mark.parametrize("text", ["می\u200cروم", "क्\u200dष", "👩\u200d💻"])
def test_a_joiner_that_changes_what_is_drawn_stays(text):
    assert without_invisible(text) == text
