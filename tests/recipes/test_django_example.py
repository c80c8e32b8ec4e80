from benchmarks.widgets.django_admin import PASSWORD, django_admin
from runner.engine.options import Options
from runner.evidence.events import KeyChanged, KeyState
from runner.session.run_file import run_file

ENTERED = [
    ("AF-5530", "Acme", "2026-03-11", "EUR", [["Paper", 3, "1234.50"], ["Toner", 1, "80.00"]]),
    ("KL-88213", "Müller & Söhne", "2026-04-01", "USD", [["Freight", 1, "412.00"]]),
    (
        "MB-2026-417",
        "Acme Holdings",
        "2026-12-02",
        "EUR",
        [["Desk", 2, "349.90"], ["Chair", 4, "129.00"], ["Assembly", 1, "0.99"]],
    ),
]


def test_each_invoice_is_entered_once_although_the_session_ends(recipes, hosts):
    with django_admin() as books:

        def end_session_after_the_first(event):
            is_done = isinstance(event, KeyChanged) and event.state == KeyState.DONE
            if is_done and event.key.endswith("AF-5530"):
                assert books.sign_ins() == 1
                books.expire_sessions()

        for _ in range(2):
            result = run_file(
                recipes / "spreadsheet-to-django.yaml",
                {"admin": books.url, "password": PASSWORD},
                Options(),
                hosts,
                listeners=[end_session_after_the_first],
            )
            assert result.status == "passed", result.error
        rows, sign_ins = books.entered(), books.sign_ins()
    assert sign_ins == 2
    assert len(rows) == len(ENTERED)
    for row, (*head, lines) in zip(rows, ENTERED, strict=True):
        assert [row[name] for name in ("number", "supplier", "due", "currency")] == head
        assert [line[:3] for line in row["lines"]] == lines
        assert row["attachment"] == (recipes / f"data/inbox/{row['number']}.pdf").read_bytes()
