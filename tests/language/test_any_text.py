"""Whatever it is given, the compiler answers with a plan or with diagnostics."""

import json
import os
import random
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from runner.base.errors import Failed, Position
from runner.language import templates
from runner.language.diagnostics import BadRecipe
from runner.language.expressions.filters import FILTERS
from runner.language.plan import Step
from runner.language.yaml_loader import load_data
from runner.session.compiling import compile_text

SAMPLE = Path(__file__).with_name("everything.yaml")
# For a longer search: FUZZ_ROUNDS=20000 pytest tests/language/test_any_text.py
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "200"))
SYNTAX = [
    *"\n\t-:,[]{}#&*!|>'\"%@`?\\\0\x85\u2028\ud800é ",
    *("{{", "}}", "{%", ": ", "- ", "<<: ", "&a ", "*a", "!!int ", "---\n", "%YAML 1.9\n", "\n  "),
    *('"\\U99999999"', '"\\0"', "9" * 5000, "? ", "1e999", "steps", "version: 1\n"),
]
ODD = ["", " ", "0", "-1", "1.0", "1e3", "true", "null", "{{ x }}", "{{", "{% a %}", "\0", [], {}]


def judge(text):
    try:
        plan = compile_text(text, SAMPLE)
    except BadRecipe as error:
        assert all(problem.at.line >= 1 and str(problem) for problem in error.diagnostics)
    else:
        assert plan.steps
        assert all(type(step) is not Step for step in plan.walk()), text


@settings(max_examples=ROUNDS // 2, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(SYNTAX) | st.text(max_size=5), max_size=12).map("".join))
def test_random_text_never_raises(text):
    judge(text)


def test_a_recipe_with_damaged_text_never_raises():
    chance = random.Random(1)
    lines = SAMPLE.read_text().splitlines(keepends=True)
    for _ in range(ROUNDS):
        text = "version: 1\nsteps:\n" + "".join(lines[chance.randrange(31, len(lines)) :][:2])
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(SYNTAX) + text[at + chance.randrange(4) :]
        judge(text)


def places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def as_yaml(data):
    """JSON, but with no quotes round what YAML would give a type."""
    text = json.dumps(data)
    for word in ("true", "false", "null", "0", "1", "-1", "3", "1.0", "1e3", "0.5", "0.01"):
        text = text.replace(f'"{word}"', word)
    return text


def test_a_recipe_with_its_parts_in_the_wrong_places_never_raises():
    chance = random.Random(2)
    sample = load_data(SAMPLE)
    keys = [key for _, key in places(sample) if isinstance(key, str)]
    parts = [owner[key] for owner, key in places(sample) if key != "steps"]
    for _ in range(ROUNDS * 2):
        section = chance.choice(list(sample))
        recipe = {"version": "1", "apps": {"a": {"launch": "a"}}, section: sample[section]}
        recipe = json.loads(json.dumps(recipe | {"steps": chance.sample(sample["steps"], 2)}))
        for _ in range(chance.randint(1, 3)):
            owner, key = chance.choice(list(places(recipe)) or [(recipe, "steps")])
            part = json.loads(json.dumps(chance.choice(chance.choice([ODD, parts]))))
            if isinstance(owner, dict) and chance.random() < 0.5:
                owner[chance.choice(keys)] = owner.pop(key, "") if chance.random() < 0.3 else part
            else:
                owner[key] = part
        judge(as_yaml(recipe))


def expression(chance, depth):
    atoms = ["text", "amount", "rows", "row", "day", "nothing", "0", "-1", "2.5", "''", "'%s{}'"]
    if not depth:
        return chance.choice(atoms)
    a, b = (expression(chance, chance.randrange(depth)) for _ in range(2))
    sign = chance.choice(["+", "-", "*", "/", "//", "%", "**", "~", "<", "==", "in", "and"])
    name = chance.choice(sorted(FILTERS))
    method = chance.choice(["format", "split", "join", "get", "strftime", "zfill", "replace"])
    forms = [f"{a} {sign} {b}", f"{a} | {name}", f"{a} | {name}({b})", f"({a}).{method}({b})"]
    return "(" + chance.choice([*forms, f"({a})[{b}]", f"({a})[{b}:]", f"{{{a}: [{b}]}}"]) + ")"


def test_any_expression_gives_plain_data_or_a_plain_failure():
    chance = random.Random(3)
    row = {"a": "1"}
    variables = {"text": "a b", "amount": Decimal("1.5"), "rows": [row], "row": row}
    variables |= {"day": date(2026, 1, 2), "nothing": None}
    results = []
    for _ in range(ROUNDS * 3):
        with suppress(Failed):
            template = templates.parse(f"{{{{ {expression(chance, 2)} }}}}", Position("r", 1, 1))
            results.append(templates.render(template, variables))
    assert len(results) > ROUNDS / 4
    kinds = {type(owner[key]) for owner, key in places(results)}
    assert kinds <= {str, int, bool, Decimal, date, list, dict, type(None)}
