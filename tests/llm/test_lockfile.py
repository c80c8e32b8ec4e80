"""When an entry is written, when it lapses, and what a bad file gets."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from runner.base.bundled import bundled
from runner.llm import lockfile
from runner.llm.prompts import GOAL_VERBS
from runner.session.compiling import compile_file
from tests.support.model import pick

CLICK = "{act: click, fuzzy: the button that books%s}"
SCHEMA = json.loads((bundled("schemas") / "lock.schema.json").read_text())


@pytest.fixture(autouse=True)
def _screen(fake):
    fake.show("Book")
    fake.show("Ready", "status")
    fake.on["Book"] = lambda: fake.show("Booked", "status")


@pytest.mark.parametrize(
    ("expect", "kept"), [(", expect: Booked", True), ("", False), (", expect: Ready", False)]
)
def test_only_an_expect_that_proves_the_pick_outlasts_a_failed_run(fake, model, expect, kept):
    model.script(pick("Book"))
    assert fake.run(f"steps: [{CLICK % expect}, {{fail: later}}]").status == "failed"
    assert fake.lock.exists() == kept


def test_a_pick_without_expect_serves_the_loop_and_is_written_when_the_run_passes(fake, model):
    model.script(pick("Book"))
    result = fake.run(f"steps: [{{repeat: 3, steps: [{CLICK % ''}]}}]")
    assert (result.status, result.model_calls, fake.count("Book")) == ("passed", 1, 3)
    data = YAML(typ="safe").load(fake.lock)
    Draft202012Validator(SCHEMA).validate(data)
    assert [entry["target"] for entry in data["entries"]] == [{"role": "button", "name": "Book"}]


def test_an_entry_lapses_when_its_step_is_edited(fake, model):
    model.script(pick("Book"), pick("Book"))
    fake.run(f"steps: [{CLICK % ''}]")
    assert fake.run(f"steps: [{CLICK % ', description: Book it'}]", frozen=True).status == "passed"
    edited = f"steps: [{CLICK % ' the invoice'}]"
    frozen = fake.run(edited, frozen=True)
    assert frozen.status == "failed" and "--frozen" in str(frozen.error)
    assert fake.run(edited).model_calls == 1
    assert fake.lock.read_text().count("digest:") == 1


def test_steps_that_read_the_same_have_an_entry_each(fake, model):
    fake.show("Post")
    model.script(pick("Book"), pick("Post"))
    for frozen in (False, True):
        assert fake.run(f"steps: [{CLICK % ''}, {CLICK % ''}]", frozen=frozen).status == "passed"
    assert [name for _, name, _ in fake.received] == ["Book", "Post"] * 2


def test_a_used_recipe_has_its_own_lock_file(fake, model, write, tmp_path):
    write(f"steps: [{CLICK % ''}]", "part.yaml")
    model.script(pick("Book"))
    assert fake.run("steps: [{use: part.yaml}, {use: part.yaml}]").model_calls == 1
    assert (tmp_path / "part.lock.yaml").exists() and not fake.lock.exists()


def test_writers_at_the_same_time_lose_nothing_and_keep_the_recipes_order(write):
    steps = ", ".join(CLICK % f" {number}" for number in range(12))
    plan = compile_file(write(f'apps: {{a: {{url: "http://fake.test/"}}}}\nsteps: [{steps}]'))
    digests = list(lockfile.digests(plan).values())
    with ThreadPoolExecutor(6) as pool:
        entry = lockfile.LockEntry(step="x", target={"id": "007"})
        list(pool.map(lambda digest: lockfile.write(plan, {digest: entry}), reversed(digests)))
    path = lockfile.lock_path(plan)
    assert list(lockfile.parse(path.read_text(), path).items()) == [
        (each, entry) for each in digests
    ]


@pytest.mark.parametrize(
    ("text", "said", "line"),
    [
        ("version: 2\nentries: []", "upgrade", 1),
        ("version: 1\nentries:\n<<<<<<< HEAD\n  - step: a\n=======\n", "delete it", None),
        ("version: 1\nentries:\n  - {step: a, digest: b}", "target", 3),
        ("version: 1\nentries:\n  - {step: a, digest: b, actions: [{act: run}]}", "run", 3),
    ],
)
def test_a_bad_lock_file_starts_nothing_and_is_left_alone(fake, text, said, line):
    fake.lock.write_text(text)
    result = fake.run(f"steps: [{CLICK % ''}]")
    assert (result.status, fake.opened, fake.lock.read_text()) == ("invalid", 0, text)
    assert said in str(result.error) and result.error.file.endswith("recipe.lock.yaml")
    assert line in (None, result.error.line)


def test_a_lock_file_that_cannot_be_written_does_not_fail_the_work(fake, model, events):
    model.script(lambda prompt: fake.lock.mkdir() or pick("Book")(prompt))
    result = fake.run(f"steps: [{CLICK % ''}]")
    assert result.status == "passed"
    assert "cannot be written" in events(result, "repair")[-1].message


def test_the_schema_has_the_verbs_of_a_goal():
    assert tuple(SCHEMA["$defs"]["action"]["properties"]["act"]["enum"]) == GOAL_VERBS
