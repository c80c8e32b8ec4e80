"""What a search covers, what it says when it cannot, and that memory never misleads it."""

import random

from runner.base.clock import Deadline
from runner.ui.targets import Target


def find(driver, target):
    return driver.find(Target.from_data(target), Deadline.after(60))


def test_untied_captions_lead_to_their_own_fields_in_any_order(run, ledger):
    values = {"Street": "Mill Lane", "Town": "Leeds", "Country": "UK", "Phone": "0113"}
    shuffle = random.Random(4)
    for _ in range(3):
        order = ",".join(shuffle.sample(list(values), len(values)))
        result = run(ledger.recipe(f"- {{act: fill, fields: {values}}}", env={"CAPTIONS": order}))
        assert result.status == "passed", str(result.error)
    assert {name: ledger.received(name) for name in values} == {
        name: [value] * 3 for name, value in values.items()
    }


def test_a_twin_that_arrives_unannounced_stops_the_click(run, ledger):
    result = run(
        ledger.recipe(
            """
            - {act: click, target: Book}
            - {act: click, target: Twin, expect: {file: ledger.jsonl, text: {contains: Twin}}}
            - {act: click, target: Book, timeout: 1s}
            """
        )
    )
    assert "2 elements match" in result.error.message
    assert ledger.received("click") == ["Book", "Twin"]


def test_every_search_counts_the_twins_that_arrived_since_the_last(twins):
    driver, tell = twins
    for count in range(1, 5):
        assert find(driver, "Book").count == count
        tell(b"a")


def test_a_search_waits_for_a_twin_that_is_not_laid_out_yet(twins):
    driver, tell = twins
    assert find(driver, "Book").count == 1
    tell(b"b")
    assert find(driver, "Book").count == 2


def test_a_twin_that_is_laid_out_late_is_not_remembered_as_hidden(twins):
    driver, tell = twins
    assert find(driver, "Book").count == 1
    tell(b"h")
    find(driver, "Book")
    tell(b"r")
    assert find(driver, "Book").count == 2


def test_a_huge_table_is_entered_only_by_a_search_that_it_could_answer(start, huge_ledger):
    driver = start(huge_ledger.launch)
    for beside in ("Book", {"role": "button", "name": "Book"}, {"label": "Memo"}):
        found = find(driver, beside)
        assert (found.count, found.cut) == (1, None)
    absent = find(driver, {"role": "button", "name": "Receipt"})
    assert (absent.count, absent.cut) == (0, None)

    rows = find(driver, {"role": "row"})
    assert (rows.count, rows.cut) == (100_001, None)
    early = find(driver, {"role": "row", "has": "Entry 300", "nth": 1})
    assert ([row.name for row in early.elements], early.cut) == (["Entry 300"], None)
    late = find(driver, {"role": "row", "has": "Entry 99999"})
    assert late.count == 0
    assert "100,000 rows" in late.cut

    snapshot = driver.snapshot(None, Deadline.after(60), limit=100)
    assert "100,000 rows" in snapshot.cut
    assert "Freeze" in [node.element.name for node, _ in snapshot.walk()]


def test_a_far_row_is_scrolled_to_and_no_absence_is_drawn_from_a_cut(run, huge_ledger):
    result = run(
        huge_ledger.recipe(
            """
            - {act: click, target: {role: row, nth: 73001}, clicks: 2}
            - {act: check, target: {role: cell, nth: 2, within: {role: row, nth: -1}}}
            - {act: click, target: Book}
            - {expect: {text: Entry 99999, exists: false}, timeout: 1s}
            """,
            startup="60s",
        )
    )
    assert huge_ledger.received("open") == ["Entry 73000"], str(result.error)
    assert huge_ledger.received("paid")[-1:] == ["Entry 100000"], str(result.error)
    assert huge_ledger.received("click") == ["Book"]
    assert result.status == "failed"
    assert "100,000 rows" in result.error.message
