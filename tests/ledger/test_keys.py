import random
import unicodedata

import pytest

from runner.ledger.keys import OnceKey


def dirtied(cell, rng):
    cell = unicodedata.normalize(rng.choice(["NFC", "NFD"]), cell)
    cell = cell.replace(" ", rng.choice([" ", "  ", "\xa0", "\u202f", "\t", "\r\n"]))
    at = rng.randrange(len(cell) + 1)
    cell = cell[:at] + rng.choice(["", *"\u200b\u200e\ufeff\xad\u2060\0"]) + cell[at:]
    return rng.choice(["", " ", "\xa0"]) + cell + rng.choice(["", " ", "\n"])


@pytest.mark.parametrize("template", ["{}", "pay-{}", "pay_{}/2026", "pay {} now"])
def test_keys_that_look_the_same_are_one_also_as_format_1_stored_them(template):
    rng = random.Random(template)
    for cell in ("INV-1", "Müller & Söhne", "請求 42", "Dvořák 1.50", "한국 7"):
        clean = OnceKey.of(template.format(cell))
        for _ in range(40):
            dirty = OnceKey.of(template.format(dirtied(cell, rng)))
            assert dirty.plain == OnceKey.stored_as(dirty.name).plain == clean.plain, dirty


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("INV-1", "inv-1"),
        ("STRASSE", "Straße"),
        ("1001", "1001.0"),
        ("A1001", "A1001.00"),
        ("A-12.5", "A-12.50"),
        ("12,50-A", "12.5-A"),
        ("001001", "1001"),
        ("INV\u20131", "INV-1"),
        ("\uff11\uff12", "12"),
        ("INV 4", "INV4"),
    ],
)
def test_twins(one, other):
    one, other = OnceKey.of(f"pay-{one}"), OnceKey.of(f"pay-{other}")
    assert (one.plain != other.plain, one.folded) == (True, other.folded)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("10", "100"),
        ("10.0", "1"),
        ("1.05", "1.5"),
        ("1.2.1", "1.2.10"),
        ("10.0.0.1", "10.0.0.10"),
        ("1 12", "11 2"),
        ("1-12", "11-2"),
        ("a01b2", "a1b02"),
        ("Müller", "Muller"),
        (r"CORP\tina", r"CORP\nina"),
    ],
)
def test_neither_one_key_nor_twins(one, other):
    assert OnceKey.of(f"pay-{one}").folded != OnceKey.of(f"pay-{other}").folded
