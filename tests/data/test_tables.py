from runner.data.tables import column_key, rows_by_header


def test_no_cell_is_lost_under_an_empty_repeated_or_missing_header():
    cells = [["", "Total", "Total", "Total 2"], ["a", "b", "c", "d", "e"], ["f"]]
    first, second = rows_by_header(cells)
    assert first == {"column 1": "a", "Total": "b", "Total 3": "c", "Total 2": "d", "column 5": "e"}
    assert second == dict.fromkeys(first, "") | {"column 1": "f"}


def test_columns_meet_whatever_their_case_or_spacing():
    assert len(set(map(column_key, ["Last Name ", "last_name", "LAST-NAME", "lastName"]))) == 1
    assert column_key("Total €") != column_key("Total $")
