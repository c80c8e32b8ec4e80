import random
from decimal import Decimal

import pytest

from runner.data.spellings import same_value


def pairs(text):
    return [tuple(pair.split("|")) for pair in text.replace("\n", ";").split(";") if "|" in pair]


SAME = """
1234.5|1,234.50;1234.5|1.234,50 €;1234.5|CHF 1'234.50;1234|1,234;12,5|12.50;-3|(3.00);19|19 %
12|12 kg;7|007;1,250|1,250.00;1.250|1.25;$5|5.00;0.5|.50;0|0.00; Acme  Ltd |Acme Ltd;ab-1|AB-1
2026-05-17|17.05.2026;2026-05-17|05/17/2026;2026-03-04|04.03.2026;2026-03-04|Mar 4, 2026
3/4/2026|03/04/2026;4.3.2026|2026-03-04;03112026|03/11/2026;9:30|09:30:00;14:30|2:30 PM
2026-03-04T14:30|04.03.2026 14:30;5551234567|(555) 123-4567;555-123-4567|5551234567
de89370400440532013000|DE89 3704 0044 0532 0130 00;0612345678|06 12 34 56 78;123456789|123 456 789
12345678901|123.456.789-01;Ann@Example.com|ann@example.com;1230|12/30;0612345678|06.12.34.56.78
"""
DIFFERENT = """
12.50|1.250,00;12.50|1250;1250|12.50;1250|12,50;1234.50|1000;1.250|1.250,00;1.234|1,234;-5|5;5|-5
12.345|12.35;007|7;$5|€5;5|5k;12|12 Main Street;1e3|1000;0|;|0;INV-1042|INV-10;1-2|12;12 50|1250
2026-03-04|03.04.2026;03/04/2026|04/03/2026;2026-03-04|2026-04-03;2026-03-04|03/04/2026
03/04/2026|2026-03-04;03/04/2026|03.04.2026;1/11/2026|11/1/2026;2026-03-11|20/26/0311
2026-03-04 14:30|2026-03-04;2026-03-04 14:30|2026-03-05 14:30;2:30|2:30 PM;12345|123-45_
Acme|Acme Ltd;ACME|acme;a b|ab;123456.78 m|12345678 m;1234567|1234567-;1250|12.50 m
"""


@pytest.mark.parametrize(("given", "shown"), pairs(SAME))
def test_another_spelling_is_the_same_value(given, shown):
    assert same_value(given, shown)


@pytest.mark.parametrize(("given", "shown"), pairs(DIFFERENT))
def test_another_value_or_a_doubtful_one_is_not(given, shown):
    assert not same_value(given, shown)


def test_a_field_may_say_which_number_is_the_day():
    assert same_value("2026-03-04", "03/04/2026", "MM/DD/YYYY")
    assert same_value("2026-03-04", "04/03/2026", "dd/mm/yyyy")
    assert not same_value("2026-03-04", "04/03/2026", "MM/DD/YYYY")


def test_an_amount_is_the_same_in_every_style_and_never_a_shifted_one():
    chance = random.Random(1)
    styles = [str.maketrans(",.", marks) for marks in (",.", ".,", " ,", "'.")]
    for _ in range(300):
        amount = Decimal(chance.randrange(1, 10 ** chance.randrange(1, 10))) / 100
        for style in styles:
            assert same_value(str(amount), f"{amount:,.2f}".translate(style))
            for other in (amount * 10, amount * 100, amount * 1000, -amount):
                assert not same_value(str(amount), f"{other:,.2f}".translate(style))
