import codecs
import json

import pytest

from runner.base.errors import Invalid
from runner.language.diagnostics import BadRecipe
from runner.language.yaml_loader import load_data
from runner.session.compiling import compile_file, compile_text

RECIPE = "version: 1\nsteps:\n  - fail: |\n      Größe 😀\n      zwei\n  - fail: Stop\n"


def refusal(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(BadRecipe) as caught:
        compile_file(path)
    return caught.value


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_a_recipe_means_the_same_however_it_was_saved(tmp_path, mark, encoding, newline):
    path = tmp_path / "recipe.yaml"
    path.write_bytes(mark + RECIPE.replace("\n", newline).encode(encoding))
    plan = compile_file(path)
    assert plan == compile_text(RECIPE, path)
    assert plan.steps[0].message == "Größe 😀\nzwei\n"
    assert plan.steps[1].at.line == 6


def test_an_encoding_is_never_guessed(tmp_path):
    error = refusal(tmp_path / "r.yaml", RECIPE.replace("😀", "").encode("cp1252"))
    assert (error.at.line, error.at.column, error.hints) == (4, 9, ["save it as UTF-8"])


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        ("version: 1\nsteps:\n\t- fail: Stop\n", 3, "tabs"),
        ("version: 1\nsteps:\n  - fail: Stop\n\tid: stop\n", 4, "tabs"),
        ("version: 1\nsteps:\n  - fail: Stop\n  \tid: stop\n", 4, "tabs"),
        ("version: 1\nsteps:\n  - fail: Stop\n    \tid: stop\n", 4, "tabs"),
        ("version: 1\nsteps:\n\xa0\xa0- fail: Stop\n", 3, "no-break spaces"),
        ("version: 1\nsteps:\n  - fail: St\x00op\n", 3, "U+0000"),
        ('version: 1\nsteps:\n  - fail: "\\ud83d"\n', 3, "half"),
        ("version: 1\nname:\xa0One\nsteps: [fail: Stop]\n", 2, "no-break space"),
        ("```yaml\nversion: 1\n```\n", 1, "Markdown"),
        ("# Nothing yet\n", 1, "empty"),
    ],
)
def test_what_cannot_be_seen_is_named(tmp_path, text, line, word):
    error = refusal(tmp_path / "r.yaml", text)
    assert word in error.message
    assert error.at.line == line


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later(plan_of):
    plan = plan_of("""
        x-a: &a {id: a, timeout: 1s}
        x-b: &b {id: b, timeout: 2s, description: merged}
        steps: [{id: own, <<: [*a, *b], fail: Stop}]
    """)
    step = plan.steps[0]
    assert (step.id, step.timeout, step.description) == ("own", 1, "merged")


def test_a_mistake_in_an_anchor_is_reported_once(problems_of):
    (problem,) = problems_of("x-a: &a {expect: {role: buton}}\nsteps: [*a, *a, *a]")
    assert problem.at.line == 3


def doubling_aliases(levels):
    lines = [f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(levels)]
    return "\n".join(["x-0: &a0 [a]", *lines])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("#" * 2_000_001, "2 MB"),
        (doubling_aliases(28), "100,000 nodes"),
        ("x-a: " + "[" * 200, "32 levels"),
        ("x-a: " + "{" * 200, "32 levels"),
        ("x-a:\n" + "- " * 100_000, "32 levels"),
        (f"x-a: &a {'[' * 20}{']' * 20}\nx-b: {'[' * 20}*a{']' * 20}", "32 levels"),
        ("x-a: &a [*a]", "no anchor"),
        (f"x-a: &a {'a' * 20_000}\nx-b: [{'*a, ' * 1000}]", "100,000 nodes"),
        ("".join(f"key{n}: 1\n" for n in range(300)), "after 200 problems"),
    ],
    ids=lambda text: text[:12],
)
def test_past_a_limit_the_refusal_names_it(tmp_path, text, limit):
    error = refusal(tmp_path / "r.yaml", RECIPE + text)
    assert limit in error.diagnostics[-1].message


def test_the_deepest_recipe_allowed_compiles(plan_of):
    plan = plan_of("steps: " + "[{steps: " * 14 + "[{expect: {name: x}}]" + "}]" * 14)
    assert len(list(plan.walk())) == 15


def test_a_missing_recipe_suggests_its_neighbour(tmp_path):
    (tmp_path / "invoice.yaml").touch()
    with pytest.raises(BadRecipe, match="no such file") as caught:
        compile_file(tmp_path / "invoice.yml")
    assert caught.value.hints == ['did you mean "invoice.yaml"?']


def test_data_keeps_each_scalar_as_written(tmp_path):
    path = tmp_path / "inputs.yaml"
    path.write_text("a: 007\nb: [1.10, no, null, '{{ x }}']\nc: {d: 2026-01-02, e: }\n")
    assert load_data(path) == {
        "a": "007",
        "b": ["1.10", "no", "null", "{{ x }}"],
        "c": {"d": "2026-01-02", "e": ""},
    }


@pytest.mark.parametrize("layout", [{}, {"indent": "\t"}, {"separators": (",", ":")}])
def test_data_may_be_json_in_any_layout(tmp_path, layout):
    path = tmp_path / "inputs.json"
    path.write_text(json.dumps({"a": {"b": [1.5, True]}, "c": "😀/é"}, **layout))
    assert load_data(path) == {"a": {"b": ["1.5", "true"]}, "c": "😀/é"}


def test_bad_data_is_refused_with_its_place(tmp_path):
    path = tmp_path / "inputs.yaml"
    path.write_text("a: 1\na: 2\n")
    with pytest.raises(Invalid, match="given twice") as caught:
        load_data(path)
    assert caught.value.at.line == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("comment", ["", "5€", "═" * 70, "請求書を支払う", "©®™ÄÖÜ$%^&*فاتورة😀"])
def test_a_short_recipe_with_an_odd_comment_is_read(tmp_path, comment, encoding):
    path, text = tmp_path / "recipe.yaml", f"#{comment}\nversion: 1\nsteps: [fail: é]"
    path.write_bytes(text.encode(encoding))
    assert compile_file(path).steps[0].message == "é"
