"""`llm_step` as a reading."""

from datetime import date
from decimal import Decimal

import pytest

from tests.support.model import Said

TYPED = """
    steps:
      - llm_step: Read the invoice
        from: Invoice 007 of 2 January
        returns: {number: string, total: number, due: date, paid: boolean, lines: table}
        as: invoice
    outputs: {invoice: "{{ invoice }}"}
"""
ANSWER = """{"number": "007", "total": 1234567890123456.10, "due": "2026-01-02", "paid": false,
    "lines": [["Item", "Price"], ["Ink", "4.50"]]}"""
BY_SCHEMA = """
    steps:
      - llm_step: List the prices
        from: Ink costs 4.50
        schema: {type: array, items: {type: number, multipleOf: 0.01, maximum: 100}}
        as: prices
    outputs: {prices: "{{ prices }}"}
"""


def test_a_reading_has_the_types_asked_for_and_replays_without_a_model(fake, model):
    model.script(Said(ANSWER))
    result = fake.run(TYPED)
    assert result.outputs["invoice"] == {
        "number": "007",
        "total": Decimal("1234567890123456.10"),
        "due": date(2026, 1, 2),
        "paid": False,
        "lines": [{"Item": "Ink", "Price": "4.50"}],
    }
    assert fake.replay(result).outputs == result.outputs
    assert (fake.opened, len(model.prompts), fake.lock.exists()) == (0, 1, False)


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('"2026-01-02"', '"soon"', "due"),
        ('"2026-01-02"', "null", "found no due"),
        ("1234567890123456.10", "true", "total"),
        ("1234567890123456.10", "NaN", "not JSON"),
        ('"paid": false,', "", "paid"),
    ],
)
def test_an_answer_of_the_wrong_shape_fails(fake, model, right, wrong, said):
    model.script(Said(ANSWER.replace(right, wrong)))
    result = fake.run(TYPED)
    assert result.status == "failed" and said in result.error.message


@pytest.mark.parametrize(("provider", "form"), [("anthropic", "%s"), ("openai", '{"answer": %s}')])
def test_a_schema_is_checked_here_whatever_the_service_enforces(fake, model, provider, form):
    model.script(Said(form % "[4.50]"), Said(form % "[450]"))
    assert fake.run(BY_SCHEMA, model=f"{provider}:m").outputs == {"prices": [Decimal("4.50")]}
    result = fake.run(BY_SCHEMA, model=f"{provider}:m")
    assert result.status == "failed" and "maximum" in result.error.message


def test_a_frozen_run_fails_at_a_reading(fake, model):
    result = fake.run(TYPED, frozen=True)
    assert result.status == "failed" and "--frozen" in str(result.error)
    assert model.received == []


def test_the_screen_is_read_whole_within_its_bounds_and_without_secrets(page, model):
    secret = "Zq7-marker-Wx9k"
    page.serve(
        f"<p>Outside</p><article><p>{'word ' * 98}{secret} {'word ' * 200}Due soon</article>"
    )
    model.script({"due": "soon"}, {"due": "soon"})
    result = page.run(
        """
        inputs: {password: {secret: true}}
        steps:
          - {llm_step: When, within: {role: article}, returns: {due: string}, as: seen}
          - {llm_step: "Of {{ password }}", from: ["{{ password }}"], returns: {due: string}, as: b}
          - {observe: {role: window}, read: tree, as: tree}
        outputs: {tree: "{{ tree }}"}
        """,
        {"password": secret},
    )
    assert result.status == "passed", result.error
    (asked,) = model.prompts[0].turns
    assert "Due soon" in asked and "Outside" not in asked
    assert not any(secret[:5] in request.body.decode() for request in model.received)
    assert result.outputs["tree"].startswith('window "Inbox"\n  paragraph "Outside"\n')
    assert page.received == []
