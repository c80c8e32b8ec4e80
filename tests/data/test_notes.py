from runner.data.notes import add_note, reading_notes


def test_a_note_goes_once_to_the_innermost_collector():
    add_note("nobody collects this")
    with reading_notes() as outer:
        with reading_notes() as inner:
            add_note("first")
            add_note("first")
        add_note("second")
    assert (inner, outer) == (["first"], ["second"])
