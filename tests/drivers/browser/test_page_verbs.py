"""`print` and `evaluate`."""

from decimal import Decimal

import pytest

from runner.guard.policy import Chooser


def test_print_saves_the_page_as_a_pdf(play):
    result = play(
        "<style>@media print { nav { display: none } }</style><nav>Menu</nav><h1>Invoice 1042</h1>",
        """
        - {act: print, file: out/invoice.pdf}
        - {observe: {file: out/invoice.pdf}, as: text}
        """,
        outputs=["text"],
    )
    assert result.outputs["text"].strip() == "Invoice 1042"


def test_evaluate_gets_data_as_data_and_gives_json(play, told):
    text = "'); tell('injected'); ('{{ 1 }}"
    result = play(
        "<script>rate = 1.19</script>",
        """
        - act: evaluate
          value: "async ({n, sum}) => { tell(n); return {rate, twice: sum * 2, none: null} };"
          with: {n: "{{ number }}", sum: "{{ '12.50' | number }}"}
          as: got
        - {act: evaluate, value: rate > 1, as: plain}
        """,
        inputs={"number": text},
        outputs=["got", "plain"],
    )
    assert told() == [text]
    assert result.outputs == {
        "got": {"rate": Decimal("1.19"), "twice": 25, "none": None},
        "plain": True,
    }


def test_a_script_that_throws_fails_and_one_that_never_ends_is_uncertain(play):
    result = play("Hi", "- {act: evaluate, value: missing.value}", status="failed")
    assert "missing is not defined" in result.error.message
    play("Hi", "- {act: evaluate, value: new Promise(Object), timeout: 1s}", status="uncertain")


def test_a_template_in_a_script_is_refused(play):
    steps = """- {act: evaluate, value: "find('{{ number }}')"}"""
    result = play("Hi", steps, inputs={"number": "1"}, status="invalid")
    assert "cannot hold a template" in result.error.message


@pytest.mark.parametrize("step", ["{act: evaluate, value: tell(1)}", "{act: print, file: a.pdf}"])
def test_only_an_author_may_use_them(run, page, site, told, tmp_path, step):
    page("Hi")
    result = run(f'apps: {{web: {{url: "{site.url}"}}}}\nsteps: [{step}]', chosen_by=Chooser.CLIENT)
    assert result.status == "needs_human"
    assert not told()
    assert not (tmp_path / "a.pdf").exists()
