"""Reading a PDF from a recipe."""

import pytest

from tests.support.pdfs import draw

BILL = "Number:   77\n\n\n*Item     *Amount\nPaper     4.00\nInk       7.50\n\n\n\n\nTotal: 11.50"


def test_each_way_to_read(run, tmp_path):
    draw(tmp_path / "a.pdf", BILL, "Number: 78")
    result = run(
        """
        inputs: {caption: {default: Number}}
        steps:
          - {observe: {file: a.pdf}, read: {label: "{{ caption }}"}, pages: 2, as: number}
          - {observe: {file: a.pdf}, read: {table: amount}, as: rows}
          - {observe: {file: a.pdf}, read: layout, as: text}
        outputs:
          got: "{{ number }} {{ rows[1].Item }} {{ text | extract('Paper +(.+)') }}"
        """
    )
    assert result.outputs == {"got": "78 Ink 4.00"}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("observe: {file: recipe.yaml}, read: layout", "is not a PDF"),
        ("observe: {file: a.pdf}, read: table, header_row: 2", "have no meaning"),
        ("observe: {file: a.pdf}, pages: 2-1", "must look like"),
        ("observe: {file: a.pdf}, read: {label: A, table: B}", "cannot go with label"),
        ("observe: {file: a.pdf}, read: {}", "read is empty"),
        ("observe: {file: a.pdf}, read: {label: A}, totals: drop", "has no meaning for label"),
        ("observe: Total, read: {label: A}", "only a PDF"),
    ],
)
def test_mistakes_are_named(run, tmp_path, step, message):
    draw(tmp_path / "a.pdf", BILL)
    assert message in str(run(f"steps: [{{{step}}}]").error)
