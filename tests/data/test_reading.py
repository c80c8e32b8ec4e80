"""Text, JSON and .env files."""

from decimal import Decimal

import pytest

from runner.base.errors import Failed
from runner.data.dotenv import read_env_file
from runner.data.notes import reading_notes
from runner.data.reading import read_json, read_table, read_text


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("read", [read_text, read_json, read_table, read_env_file])
def test_a_missing_file_a_folder_and_a_huge_file_are_refused(saved, tmp_path, read):
    with saved("invoices.csv", "").open("wb") as file:
        file.truncate(200 * 2**20 + 1)
    with pytest.raises(Failed, match="limit of 200 MB"):
        read(tmp_path / "invoices.csv")
    with pytest.raises(Failed, match="does not exist") as caught:
        read(tmp_path / "invoice.csv")
    assert caught.value.hints == ["Did you mean invoices.csv?"]
    with pytest.raises(Failed, match="is a folder"):
        read(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_the_same_however_it_was_saved(saved, encoding):
    assert read_text(saved("note.txt", "Größe: 5 €\r\nok\r\n", encoding)) == "Größe: 5 €\nok\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["é", "Zoë\n", "5 €", "id;sum\n1;5€\n", "$%^&*é", "é\x1b[0m\x07"])
def test_short_and_odd_text_is_read_and_only_windows_1252_is_noted(saved, text, encoding):
    with reading_notes() as notes:
        assert read_text(saved("note.txt", text, encoding)) == text
    assert len(notes) == (encoding == "cp1252")


def test_json_numbers_are_exact(saved):
    data = read_json(saved("a.json", '{"total": 0.10, "count": 3}', "utf-8-sig"))
    assert data == {"total": Decimal("0.1"), "count": 3}
    assert str(data["total"]) == "0.10"


@pytest.mark.parametrize(
    "text",
    [
        '[{"a": 1.50, "b": true}, {"a": "007", "b": null}]',
        '{"page": 1, "items": [{"a": 1.50, "b": true}, {"a": "007"}]}',
        '{"a": 1.50, "b": true}\r\n{"a": "007"}\r\n',
        '[["a", "b"], [1.50, true], ["007"]]',
    ],
)
def test_the_usual_shapes_of_json_give_the_same_rows(saved, text):
    rows = read_table(saved("a.json", text)).rows
    assert rows == [{"a": "1.50", "b": "true"}, {"a": "007", "b": ""}]


def test_between_two_lists_the_rows_are_never_guessed(saved):
    path = saved("a.json", '{"open": [{"a": 1}], "paid": [{"a": 2}]}')
    with pytest.raises(Failed, match="which list"):
        read_table(path)
    assert read_table(path, sheet="paid").rows == [{"a": "2"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1,\n}', "not valid JSON"),
        ('{"a": 1, "a": 2}', '"a" stands twice'),
        ("[NaN]", "NaN is not"),
        ("[1] [2]", "extra data"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("[" * 201 + "]" * 201, "limit is 200 levels", id="past the limit"),
        ("", "is empty"),
    ],
)
def test_bad_json_is_refused_with_the_cause(saved, text, cause):
    with pytest.raises(Failed, match=rf"a\.json.*{cause}"):
        read_json(saved("a.json", text))


def test_an_env_file_is_taken_as_written(saved):
    lines = [
        "# The portal",
        "export USER = accounts team  # who signs in",
        "PASSWORD=pa#ss=$HOME",
        "COLOUR=#fff",
        "EMPTY= # none",
        r"""SINGLE='a "b" \n'""",
        r'''DOUBLE="a \"b\"\nc # d"''',
        'KEY="first',
        'second"',
    ]
    assert read_env_file(saved(".env", "\r\n".join(lines), "utf-8-sig")) == {
        "USER": "accounts team",
        "PASSWORD": "pa#ss=$HOME",
        "COLOUR": "#fff",
        "EMPTY": "",
        "SINGLE": 'a "b" \\n',
        "DOUBLE": 'a "b"\nc # d',
        "KEY": "first\nsecond",
    }


@pytest.mark.parametrize("line", ["hunter2", 'PASSWORD="hunter2', "PASSWORD: hunter2"])
def test_a_bad_env_line_is_named_but_never_quoted(saved, line):
    with pytest.raises(Failed, match="line 2: expected NAME=value") as caught:
        read_env_file(saved(".env", f"A=1\n{line}\n"))
    assert "hunter2" not in repr(vars(caught.value))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        (r"'a\\b'", r"a\\b"),
        (r"'C:\in\'", "C:\\in\\"),
        (r'"C:\files\a"', r"C:\files\a"),
        (r'"pa\$s\\"', "pa$s\\"),
        ("${HOME}", "${HOME}"),
    ],
)
def test_an_env_value_has_only_the_documented_escapes(saved, written, value):
    assert read_env_file(saved(".env", f"A={written}\n")) == {"A": value}


def test_a_bad_env_line_after_blank_ones_has_its_own_number(saved):
    with pytest.raises(Failed, match="line 4"):
        read_env_file(saved(".env", "A=1\n\n\nB\n"))
