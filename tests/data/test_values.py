"""Typed values take the usual spellings, and refuse to guess."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.base.errors import Failed
from runner.data.conversion import convert
from runner.data.values import parse_boolean, parse_date, parse_number, to_json


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("€1,234.50", "1234.50"),
        ("1.234,50 EUR", "1234.50"),
        ("1\u202f234,5\xa0€", "1234.5"),
        ("CHF 1’234.50", "1234.50"),
        ("1,23,456.00", "123456.00"),
        ("1,234,567", "1234567"),
        ("1.234.567", "1234567"),
        ("0.125", "0.125"),
        ("1234,567", "1234.567"),
        ("−12.50", "-12.50"),
        ("(12.50)", "-12.50"),
        ("12,50-", "-12.50"),
        ("-US$5", "-5"),
        ("12,-", "12"),
        (" .5 ", "0.5"),
        ("-1.250E+01", "-12.50"),
        ("１２３", "123"),
    ],
)
def test_numbers_are_read_exactly(text, number):
    assert str(parse_number(text)) == number


@pytest.mark.parametrize("text", ["1,234", "1.234", "€20,000"])
def test_a_mark_before_three_digits_is_never_guessed(text):
    with pytest.raises(Failed, match="ambiguous") as caught:
        parse_number(text)
    assert "decimal" in caught.value.hints[0]
    small, large = sorted(parse_number(text, mark) for mark in ".,")
    assert large == small * 1000


@pytest.mark.parametrize(
    "text",
    ["", "NaN", "inf", "1,2,3", "12 34", "19%", "1.2k", "10²", "--5", "(5", "5 CR", "INV-1042"],
)
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(Failed, match="not a number"):
        parse_number(text)


def test_a_number_that_contradicts_the_decimal_mark_is_refused():
    with pytest.raises(Failed, match='with "," as its decimal mark'):
        parse_number("12.50", ",")


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-17",
        "2026/3/17",
        "20260317",
        "17.03.2026",
        "3/17/2026 4:05 PM",
        "17-Mar-2026",
        "Tuesday, March 17th, 2026",
        "17. März 2026",
        "Dienstag, 17. Mrz. 2026",
        "mar. 17 mars 2026",
        "terça-feira, 17 de março de 2026",
        "17 marca 2026",
        "17 марта 2026 г.",
        "2026. március 17.",
        "17 de marzo de 2026",
        "2026年3月17日",
        "2026-03-17T23:30:00+01:00",
    ],
)
def test_a_date_with_one_reading_needs_no_format(text):
    assert parse_date(text) == date(2026, 3, 17)


@pytest.mark.parametrize("mark", "/.-")
def test_day_against_month_is_never_guessed_and_the_advice_works(mark):
    text, pattern = mark.join(["01", "02", "2026"]), mark.join(["%d", "%m", "%Y"])
    with pytest.raises(Failed, match="2 January 2026 or 1 February 2026") as caught:
        parse_date(text)
    assert pattern in caught.value.hints[0]
    assert parse_date(text, pattern) == date(2026, 2, 1)


def test_a_month_that_languages_disagree_about_is_not_guessed():
    assert parse_date("5 maggio 2021") == date(2021, 5, 5)
    with pytest.raises(Failed, match="5 October 2026 or 5 November 2026"):
        parse_date("5 listopada 2026")


def test_an_amount_marked_as_credit_says_why_it_has_no_sign():
    with pytest.raises(Failed, match="credit or debit"):
        parse_number("12.50 CR")
    assert parse_number("12.50 CR".replace("CR", "-")) == Decimal("-12.50")


def test_a_spreadsheets_date_cell_passes_whatever_the_format():
    assert parse_date("2026-01-02", "%d/%m/%Y") == date(2026, 1, 2)


@pytest.mark.parametrize("text", ["", "2026-02-30", "17/03/26", "March 2026", "46024", "soon"])
def test_what_is_not_plainly_a_date_is_refused(text):
    with pytest.raises(Failed, match="not a date"):
        parse_date(text)


def test_booleans_take_the_usual_words_and_no_others():
    assert all(map(parse_boolean, ["TRUE", " yes", "Y", "1", "WAHR"]))
    assert not any(map(parse_boolean, ["False", "no", "0", "off"]))
    with pytest.raises(Failed, match="neither true nor false"):
        parse_boolean("maybe")


@pytest.mark.parametrize(
    ("value", "kind", "converted"),
    [
        ("007", "string", "007"),
        (Decimal("1E+3"), "string", "1000"),
        (1.125, "number", Decimal("1.125")),
        ("42.00", "integer", 42),
        (True, "boolean", True),
        (datetime(2026, 1, 2, 9), "date", date(2026, 1, 2)),
        ("a, b", "list", ["a", "b"]),
        ('["a, b", 1.10]', "list", ["a, b", "1.10"]),
        (("a",), "list", ["a"]),
        (({"a": "1"},), "table", [{"a": "1"}]),
    ],
)
def test_a_value_becomes_its_inputs_type(tmp_path, value, kind, converted):
    result = convert(value, kind, folder=tmp_path, options={})
    assert (result, type(result)) == (converted, type(converted))


def test_paths_and_tables_start_at_the_folder_and_obey_their_options(tmp_path):
    (tmp_path / "rows.csv").write_text("a;b,c\nd;e,f\n")
    assert convert("rows.csv", "path", folder=tmp_path, options={}) == str(tmp_path / "rows.csv")
    rows = convert("rows.csv", "table", folder=tmp_path, options={"separator": ";"})
    assert rows == [{"a": "d", "b,c": "e,f"}]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.text("0123456789.,-/ eE()€Jan[]~\0²٣", max_size=12) | st.none() | st.floats(),
    st.sampled_from(["string", "integer", "number", "boolean", "date", "path", "list"]),
)
def test_any_value_converts_to_plain_json_or_fails_with_a_message(tmp_path_factory, value, kind):
    try:
        converted = convert(value, kind, folder=tmp_path_factory.getbasetemp(), options={})
    except Failed as error:
        assert error.message
    else:
        assert json.dumps(to_json(converted), allow_nan=False)


def test_json_keeps_every_digit():
    value = {"total": Decimal("0.10"), "days": (date(2026, 1, 2),), "count": 3, "note": None}
    assert to_json(value) == {"total": "0.10", "days": ["2026-01-02"], "count": 3, "note": None}
