"""A part of the benchmark: each layout once by each writer."""

import pytest

from benchmarks.invoices.trial import FIELDS, try_writer
from benchmarks.invoices.writers import WRITERS


@pytest.mark.parametrize("writer", WRITERS)
def test_invoices_are_read_right_or_not_at_all(writer, tmp_path):
    readings = list(try_writer(writer, [0], tmp_path))
    assert [each for each in readings if each.verdict == "wrong"] == []
    for fields, share in ((FIELDS, 0.95), (["lines"], 0.75)):
        verdicts = [each.verdict for each in readings if each.field in fields]
        assert verdicts.count("right") >= share * len(verdicts) >= 10
