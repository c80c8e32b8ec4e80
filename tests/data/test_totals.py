"""A row that might be a sum is never a record unasked, and a record is never dropped."""

import pytest

from runner.base.errors import Failed
from runner.data.notes import reading_notes
from runner.data.reading import read_table

TOTALS = [
    "A;100;EUR / B;200;EUR / *Total;300;EUR",
    "A;100,00 EUR / B;200,00 EUR / *Total;300,00 EUR",
    "A;1.100,00\xa0€ / B;200,00\xa0€ / *Summe:;1.300,00\xa0€",
    "A;₦1,100 / B;₦200 / *Total due;₦1,300",
    "A;100 лв. / B;(20 лв.) / *Общо;80 лв.",
    "A;100円 / B;200円 / *合計;300円",
    "A;33.33 / B;33.33 / C;33.33 / *Total;100.00",
    "A;100 / B;200 / *ΣΥΝΟΛΟ;300",
    "A;100 / B;200 / *Rechnungssumme;300 / *Exported on Monday;",
    "R1;5 / *Total;5",
    "R1;5 / R2;-5 / *Total;0",
    "R1;100 / R2;200 / *Subtotal;300 / R3;50 / *Subtotal;50 / *Grand Total;350",
    "*Total;300 / R1;100 / R2;200",
    "R1;x;100;19 / R2;y;200;7 / *Total;;300;13",
]
DOUBTFUL = [
    "A;100 / B;200 / *Subtotal;300 / C;50 / *Grand Total;350",
    "A;100 / B;200 / *Total;999",
    "R1;100 / R2;200 / *Total for March;20",
    "A;100 / B;200 / *;300",
    "R1;100 / R2;200 / *Cyfanswm;300",
    "Ash;123.45 / Elm;67.80 / *Cyfanswm;191.25",
    "Ash;x;100 / Elm;y;200 / *Cyfanswm;;300 / Oak;z;5",
    "Shell;R1;100 / Aral;R2;200 / *Total;R3;300",
    "Shell;100 / *Total;100",
    "A;100 / B;200 / *Total;#REF!",
    "A;100 / B;200 / *Total;=SUM(B2:B3)",
    "A;100 / B;200 / *Total: 300;",
    "A;100;EUR / B;200;USD / C;50;EUR / *Total EUR;150;EUR / *Total USD;200;USD",
]
RECORDS = [
    "A;100 / B;200 / C;300",
    "1;100;rent / 2;200;power / 3;300;",
    "R1;100 / R2;200 / R3;300 / R4;600",
    "A;50 / B;50",
    "Shell;1001;100;0 / Aral;1002;250;0 / Total;1003;80;0",
    "Shell;R1;100 / Aral;R2;250 / Total;R3;800",
    "Shell;100 / Total;800 / Aral;250",
    "Total;800 / Shell;100 / Aral;250",
    "Shell;R1;100 / Total Energies;R2;800",
    "R1;Shell;rent;3;300 / R2;Total;;3;200 / R3;Total;;1;300",
]


@pytest.fixture
def lines_read(tmp_path):
    def read(rows, **options):
        rows = rows.replace("*", "").split(" / ")
        header = ";".join("abcde"[: rows[0].count(";") + 1])
        (tmp_path / "a.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return read_table(tmp_path / "a.csv", **options).lines

    return read


def unstarred(rows):
    return [line for line, row in enumerate(rows.split(" / "), 2) if row[0] != "*"]


@pytest.mark.parametrize("rows", TOTALS + RECORDS)
def test_a_plain_total_is_left_out_with_a_note_and_a_record_is_not(lines_read, rows):
    with reading_notes() as notes:
        assert lines_read(rows) == unstarred(rows)
    assert len(notes) == ("*" in rows)
    assert lines_read(rows, totals="keep") == unstarred(rows.replace("*", ""))


@pytest.mark.parametrize("rows", DOUBTFUL)
def test_a_row_that_could_be_either_needs_the_option(lines_read, rows):
    with pytest.raises(Failed, match=r"\d could be a total") as caught:
        lines_read(rows)
    assert "totals: drop" in caught.value.hints[0]
    assert lines_read(rows, totals="drop") == unstarred(rows)
    assert lines_read(rows, totals="keep") == unstarred(rows.replace("*", ""))


def test_a_total_in_json_is_left_out_too(tmp_path):
    (tmp_path / "a.json").write_text('[["a", "b"], ["x", 1.5], ["y", 2], ["Total", 3.5]]')
    assert [row["a"] for row in read_table(tmp_path / "a.json").rows] == ["x", "y"]
