import subprocess
import sys

import pytest

from runner.language import plan as model
from runner.language.diagnostics import BadRecipe
from runner.language.templates import render
from runner.session.compiling import compile_file

PAY = "{act: click, target: Pay, commit: true, expect: Paid}"
LOOKALIKES = ["007", "1.10", "no", "null", "~", "1e3", "0x1F", "1_000", "2026-01-02", "True", "+5"]


def write(folder, **recipes):
    for name, text in recipes.items():
        (folder / f"{name}.yaml").write_text(f"version: 1\n{text}\n")


@pytest.mark.parametrize("text", LOOKALIKES)
def test_text_is_taken_as_written(plan_of, tmp_path, text):
    write(tmp_path, other="inputs: {a: {}}\nsteps: [{fail: Stop}]")
    plan = plan_of(f"""
        inputs:
          given: {{default: {text}}}
        steps:
          - {{act: fill, target: {text}, value: {text}}}
          - {{act: fill, fields: {{{text}: {text}}}}}
          - {{for_each: [{text}], as: item, steps: [{{set: {{a: {text}}}}}]}}
          - {{use: other.yaml, with: {{a: {text}}}}}
    """)
    fill, fields, loop, use = plan.steps
    assert {
        *(plan.inputs["given"].default, fill.target.data, fill.value, *fields.fields[0]),
        *(*loop.items, loop.steps[0].values["a"], use.inputs["a"]),
    } == {text}


def test_only_plain_booleans_and_counters_have_a_type(plan_of):
    stored, loop, fill = plan_of("""
        steps:
          - set: {a: true, b: "true", c: 0, d: -12, e: "5", f: !!str 5}
          - {for_each: [false, 5], as: item, steps: [{fail: Stop}]}
          - {act: fill, target: Paid, value: true}
    """).steps
    assert repr(list(render(stored.values, {}).values())) == "[True, 'true', 0, -12, '5', '5']"
    assert (repr(loop.items), fill.value) == ("(False, '5')", "true")


def test_a_default_is_data_and_never_a_template(plan_of):
    plan = plan_of("inputs: {a: {default: '{{ 7*7 }}'}, b: {default: 'ab{{c'}}\nsteps: [fail: x]")
    assert [given.default for given in plan.inputs.values()] == ["{{ 7*7 }}", "ab{{c"]


@pytest.mark.parametrize(
    ("written", "seconds"), [("500ms", 0.5), ("10s", 10), ("2 m", 120), ("1h", 3600), ("1.5", 1.5)]
)
def test_durations_become_seconds(plan_of, written, seconds):
    assert plan_of(f"timeout: {written}\nsteps: [fail: x]").timeout == seconds


def test_once_on_an_action_wraps_the_commit_and_takes_its_condition(plan_of):
    step = "{act: check, target: Paid, once: key, if: 1 < 2, expect: Done, id: pay}"
    (group,) = plan_of(f"steps: [{step}]").steps
    (act,) = group.steps
    assert (type(group), group.once, group.id) == (model.Group, "key", None)
    assert group.when.expression.source == "{{ 1 < 2 }}"
    assert (act.commit, act.repeatable, act.when, act.id) == (True, False, None, "pay")


def test_a_string_is_an_expression_in_if_and_a_target_in_expect(plan_of):
    (step,) = plan_of("inputs: {ready: {}}\nsteps: [{expect: ready, if: ready}]").steps
    assert step.when.expression.names == {"ready"}
    assert step.condition.target.data == "ready"


def test_a_state_or_a_url_alone_is_about_the_current_window(plan_of):
    golden, url, fuzzy = plan_of("""
        steps:
          - expect: {golden: home}
          - {observe: , read: url, as: address}
          - {observe: , fuzzy: the total, as: total}
    """).steps
    assert golden.condition.target.data == url.target.data == {"role": "window"}
    assert fuzzy.target is None


def test_a_digest_follows_meaning_and_not_layout(plan_of):
    one, same, other = plan_of("""
        steps:
          - {act: click, target: Pay, fuzzy: the button}
          - description: Reworded
            fuzzy: "the button"
            target: 'Pay'
            act: click
          - {act: click, target: Pay now, fuzzy: the button}
    """).steps
    assert one.digest == same.digest != other.digest


@pytest.mark.parametrize(
    "steps",
    [
        "[{set: {a: 1}, if: 1 > 2}, {fail: '{{ a }}'}]",
        "[{set: {a: 1, b: '{{ a }}'}}]",
        "[{repeat: 2, until: a > loop.index, steps: [{set: {a: 1}}]}, {fail: '{{ a }}'}]",
        "[{steps: [{fail: x}], catch: [{set: {a: '{{ error.message }}'}}]}, {fail: '{{ a }}'}]",
        "[{fail: '{% for a in [1] %}{{ a }}{{ loop.revindex }}{% endfor %}'}]",
        "[{repeat: 2, steps: [{retry: 2, steps: [{break: true}]}]}]",
        f"[{{repeat: 2, once: 'k{{{{ loop.index }}}}', steps: [{PAY}]}}]",
        f"[{{once: k, steps: [{{if: 1 > 2, steps: [{PAY}], else: [{PAY}]}}]}}]",
        f"[{{once: k, steps: [{PAY}, {{once: inner, steps: [{PAY}]}}]}}]",
        f"[{{for_each: [a], as: a, steps: [{PAY}]}}]",
        "[{retry: 2, steps: [{llm_step: Read, as: a, returns: {b: string}}]}]",
        "[{act: menu, value: [File]}, {observe: Total, read: {attribute: class}}]",
    ],
)
def test_the_checks_let_sound_recipes_through(plan_of, steps):
    assert plan_of(f"steps: {steps}").steps


def test_known_variables_need_no_declaration(plan_of):
    assert plan_of("steps: [fail: '{{ a }}']", known=["a"]).steps[0].message.names == {"a"}


def test_a_key_covers_a_commit_across_use_in_both_directions(plan_of, tmp_path):
    write(
        tmp_path, looping=f"steps: [{{repeat: 2, steps: [{PAY}]}}]", own=f"once: k\nsteps: [{PAY}]"
    )
    plan = plan_of("""
        steps:
          - {once: k, steps: [use: looping.yaml]}
          - {repeat: 2, steps: [use: own.yaml]}
    """)
    assert [used.name for used in plan.with_used()] == ["recipe", "looping", "own"]


def test_a_used_recipe_is_checked_against_the_app_that_it_is_given(tmp_path):
    apps = "apps: {site: {url: 'http://127.0.0.1/'}, editor: {launch: editor}}"
    write(
        tmp_path,
        part="steps: [expect: {css: main}]",
        good=f"{apps}\nsteps: [use: part.yaml]",
        bad=f"{apps}\nsteps: [use: part.yaml, {{use: part.yaml, app: editor}}]",
    )
    assert compile_file(tmp_path / "good.yaml").steps[0].plan.apps == {}
    with pytest.raises(BadRecipe, match='css has no meaning in "editor"') as caught:
        compile_file(tmp_path / "bad.yaml")
    assert caught.value.at.file == str(tmp_path / "part.yaml")


def test_use_may_be_sixteen_deep_however_wide_and_no_deeper(tmp_path):
    chain = {f"r{n}": "steps:" + f"\n  - use: r{n + 1}.yaml" * 4 for n in range(17)}
    write(tmp_path, **chain, r17=f"steps: [{PAY}]\napps: {{site: {{url: 'http://127.0.0.1/'}}}}")
    write(tmp_path, late="steps: [use: r9.yaml, use: r1.yaml]")
    assert len(compile_file(tmp_path / "r1.yaml").with_used()) == 17
    for name in ("r0.yaml", "late.yaml"):
        with pytest.raises(BadRecipe, match="limit of 16"):
            compile_file(tmp_path / name)


def test_stored_sources_compile_to_the_same_plan_once_the_files_are_gone(tmp_path):
    (tmp_path / "parts").mkdir()
    write(tmp_path, main="steps: [use: parts/one.yaml]", two="steps: [fail: Größe]")
    write(tmp_path / "parts", one="steps: [use: ../two.yaml]")
    plan = compile_file(tmp_path / "main.yaml")
    stored = {used.path: used.source.encode() for used in plan.with_used()}
    for path in stored:
        path.unlink()
    assert compile_file(plan.path, read=stored.__getitem__) == plan


def test_plain_names_are_checked_and_rendered_without_loading_jinja():
    program = """if True:
        import pathlib, sys
        from runner.language import templates
        from runner.session import compiling as compiler
        text = "version: 1\\ninputs: {row: {}}\\nsteps: [fail: 'No {{ row.name }}']"
        step = compiler.compile_text(text, pathlib.Path("r.yaml")).steps[0]
        print(templates.render(step.message, {"row": {"name": "one"}}), "jinja2" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "No one False\n"
