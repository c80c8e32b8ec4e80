"""Any ordinary spelling of a CSV gives the clean file's rows; an ambiguous one says what to add."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.base.errors import Failed
from runner.data.notes import reading_notes
from runner.data.reading import read_table

HEADER = "Number,Last Name,Total\n"
BODY = '007,"Müller\n& Söhne",12.50\nINV-2,Café Nord,-3\n'
CLEAN = HEADER + BODY
ROWS = [
    {"Number": "007", "Last Name": "Müller\n& Söhne", "Total": "12.50"},
    {"Number": "INV-2", "Last Name": "Café Nord", "Total": "-3"},
]
SPELLINGS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes with padding": CLEAN.replace(",", " | "),
    "space after commas": CLEAN.replace(",", ", "),
    "space after a header": CLEAN.replace("Name", "Name "),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Open invoices\n" + CLEAN,
    "padded title": "Open invoices,,\n,,\n" + CLEAN,
    "title with a comma": "Invoices, March\n\n" + CLEAN,
    "title with a comma over semicolons": "Invoices, March\n" + CLEAN.replace(",", ";"),
    "details above": "Account:,Main\nExported:,2026-01-02\n" + CLEAN,
    "details without colons": "Account,Main\nExported,2026-01-02\n\n" + CLEAN,
    "comments": "# Exported by SAP, 2026\n" + CLEAN,
    "empty rows": "\n" + HEADER + ",,\n" + BODY + "\n , ,\n",
    "empty columns": "," + HEADER.replace("\n", ",\n,") + BODY.replace("INV", ",INV"),
    "protected zeros": CLEAN.replace("007", '="007"'),
    "repeated header": CLEAN.replace("INV-2", HEADER + "INV-2"),
    "row of totals": CLEAN + "Total,,9.50\n",
    "a separator after each record": HEADER + BODY.replace("50\n", "50,\n").replace("3\n", "3,\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "rows.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_ordinary_spelling_gives_the_clean_rows(read, spelling):
    for encoding in ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"]:
        assert read(SPELLINGS[spelling].encode(encoding)).rows == ROWS, encoding


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_counts_for_more_than_the_option(read, encoding):
    assert read(CLEAN.encode(encoding), encoding="cp1252").rows == ROWS


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("a;b\nx;y", [{"a": "x", "b": "y"}]),
        ("a,b\n", []),
        ("Name;Total, EUR\nACME;12,50\n", [{"Name": "ACME", "Total, EUR": "12,50"}]),
        ("Total\n12,50\n3,10\n", [{"Total": "12,50"}, {"Total": "3,10"}]),
        ("Note\nok\nlate, again\nok\n", [{"Note": "ok"}, {"Note": "late, again"}, {"Note": "ok"}]),
        ('Name\n"ACME, Inc."\n', [{"Name": "ACME, Inc."}]),
        ("Name,2025,2026\nACME,1,2\n", [{"Name": "ACME", "2025": "1", "2026": "2"}]),
        (",Name\n0,ACME\n", [{"column 1": "0", "Name": "ACME"}]),
        ("a,b,c\nx\ny,z,w\n", [{"a": "x", "b": "", "c": ""}, {"a": "y", "b": "z", "c": "w"}]),
        ('a,b\n" x ", y \n', [{"a": " x ", "b": "y"}]),
        ('a,b\n5" nail,x\n', [{"a": '5" nail', "b": "x"}]),
    ],
)
def test_small_and_odd_tables_are_not_misread(read, text, rows):
    assert read(text).rows == rows


def test_each_row_knows_the_line_where_it_starts(read):
    assert read("sep=,\nTitle\n\n" + CLEAN).lines == [5, 7]


@pytest.mark.parametrize(
    ("content", "cause", "option", "first_row"),
    [
        ("a;b,c\nd;e,f\n", "comma or a semicolon", {"separator": ";"}, {"a": "d", "b,c": "e,f"}),
        ("Name\nACME, Inc\nBP, plc\n", "separator", {"separator": ";"}, {"Name": "ACME, Inc"}),
        ("Report\n\nName\nACME\n", "row 1 or row 3", {"header_row": "3"}, {"Name": "ACME"}),
        ("A,,B\nx,y,z\n1,2,3", "could be", {"header_row": "2"}, {"x": "1", "y": "2", "z": "3"}),
        ("A,12.5\nB,3.5\n", "looks like data", {"header_row": "1"}, {"A": "B", "12.5": "3.5"}),
        ('"Best" of\na,b\nx,y\n', "quote", {"header_row": "2"}, {"a": "x", "b": "y"}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    read, content, cause, option, first_row
):
    with pytest.raises(Failed, match=cause) as caught:
        read(content)
    assert next(iter(option)) in " ".join(caught.value.hints)
    assert read(content, **option).rows[0] == first_row


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Москва", "cp1251"),
        ("Dvořák", "cp1250"),
        ("Wrocław", "cp1250"),
        ("Müller", "cp850"),
        ("Müller", "mac-roman"),
        ("東京", "shift-jis"),
        ("北京", "gbk"),
    ],
)
def test_another_legacy_encoding_is_never_garbled_silently(read, name, encoding):
    content = f"City,Code\n{name},A\n".encode(encoding)
    with reading_notes() as messages:
        try:
            read(content)
        except Failed as error:
            messages.append(" ".join([error.message, *error.hints]))
    (message,) = messages
    assert "Windows-1252" in message
    assert "encoding: " in message
    with reading_notes() as notes:
        assert read(content, encoding=encoding).rows[0]["City"] == name
    assert notes == []


@pytest.mark.parametrize(
    ("spelling", "note"),
    [
        ("title", "took row 2 as the header"),
        ("repeated header", "left out row 4"),
        ("row of totals", "left out row 5 as totals"),
    ],
)
def test_what_was_left_out_is_noted(read, spelling, note):
    with reading_notes() as notes:
        read(CLEAN)
        read(SPELLINGS[spelling])
    assert [note in each for each in notes] == [True]


def test_two_header_rows_are_joined_when_asked(read):
    text = "No,Amount,,Note\n,Net,Tax,\nR1,10,1,x\nR2,30,3,y\n"
    with pytest.raises(Failed, match="second row of the header") as caught:
        read(text, columns=["no", "note"])
    assert "header_row: [1, 2]" in caught.value.hints[0]
    assert read(text, header_row="1,2").header == ["No", "Amount Net", "Amount Tax", "Note"]


@pytest.mark.parametrize("text", ["al,hunter2,1\nbo,x,2\n", "al,,hunter2\nx,y,z\n1,2,3\n"])
def test_a_row_that_may_be_data_is_never_quoted(read, text):
    with pytest.raises(Failed, match="row 1") as caught:
        read(text)
    assert "hunter2" not in repr(vars(caught.value))


def test_expected_columns_settle_the_header_and_the_separator(read):
    assert read("Report\n\nName\nACME\n", columns=["name"]).rows == [{"Name": "ACME"}]
    assert read("a;b,c\nd;e,f\n", columns=["C"]).rows == [{"a;b": "d;e", "c": "f"}]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("a,b\nx,1\nACME, Inc,2\ny,3\n", {}, "line 3: 3 cells, but the header on line 1 has 2"),
        ("a,b,c\nA,1,234.50,\nB,80.00,\n", {}, "line 2: 4 cells"),
        ("a,b,c\nA,1,234.50,\n", {}, "line 2: 4 cells"),
        (CLEAN, {"header_row": "1,3"}, "header_row cannot be"),
        (CLEAN, {"totals": "yes"}, "drop or keep"),
        ("a,b\nACME, Inc,2\n", {}, "line 2: 3 cells"),
        ('a,b\nx,1\n"open,2\ny,3\n', {}, "line 3: a quoted cell"),
        ("a,b\né,1\n".encode() + b"\xe9,2\n", {"encoding": "utf-8"}, "line 3: this is not valid"),
        ("", {}, "is empty"),
        (b"\xd0\xcf\x11\xe0....", {}, "has a password"),
        ("<html><table>", {}, "holds HTML"),
        (CLEAN, {"encoding": "klingon"}, "no encoding named"),
        (CLEAN, {"separator": "::"}, "cannot be a separator"),
        (CLEAN, {"header_row": "9"}, "no row of that number"),
        (CLEAN, {"sheet": "March"}, "no sheets"),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(read, content, options, cause):
    with pytest.raises(Failed, match=rf"rows\.csv.*{cause}"):
        read(content, **options)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text(',;\t"\n\r a1#:', max_size=30).map(str.encode) | st.binary(max_size=30))
def test_any_bytes_give_whole_rows_or_a_message(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    try:
        table = read_table(path)
    except Failed as error:
        assert "any.csv" in error.message
    else:
        assert all(list(row) == table.header for row in table.rows)
