"""What a sender will not send, and what a worker will not run."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from runner.base.errors import Invalid, Unavailable
from runner.base.project import Project
from runner.batch.planning import BatchRequest, plan_batch
from runner.batch.temporal import secrets_left_to_workers, temporal_executor
from runner.batch.temporal.request_validation import RequestValidator
from runner.batch.temporal.requests import RowRequestBuilder
from runner.engine.options import Options
from runner.session.compiling import compile_file
from tests.batch.temporal.cluster import post
from tests.support.postgres import free_port

STEP = "steps: [{set: {a: b}}]\n"
NAMED = "inputs: {name: {}}\n"
LOGIN = "inputs: {pin: {secret: true, env: SHOP_PIN}}\n" + STEP
WITH_PIN = "inputs: {name: {}, pin: {secret: true, env: SHOP_PIN}}\n" + STEP
USING = NAMED + "steps: [{use: part.yaml}]\n"
ONCE = NAMED + (
    'once: "pay-{{ name }}"\n'
    "steps: [{act: write, file: a.txt, value: a, commit: true, expect: {file: a.txt}}]\n"
)


@pytest.fixture
def batch_of(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def batch_of(recipe, rows="name\nAcme\n", **pairs):
        (tmp_path / "rows.csv").write_text(rows)
        path = write(recipe)
        plans = {path: secrets_left_to_workers(compile_file(path))}
        return plan_batch(BatchRequest(plans=plans, each=tmp_path / "rows.csv", pairs=pairs))

    return batch_of


@pytest.fixture
def request_and_clone(batch_of, tmp_path, tmp_path_factory):
    """A request, and a copy of the checkout that it was sent from."""

    def request_and_clone(*arguments):
        batch = batch_of(*arguments)
        clone = shutil.copytree(tmp_path, tmp_path_factory.mktemp("worker") / "clone")
        return RowRequestBuilder(batch, Options()).of(batch.jobs[0]), clone

    return request_and_clone


@pytest.mark.parametrize(
    ("recipe", "rows", "pairs", "cause"),
    [
        (WITH_PIN, "name\nAcme\n", {"pin": "Zq7x"}, "secret input pin"),
        (WITH_PIN, "name,PIN\nAcme,Zq7x\n", {}, "secret input pin"),
        (
            NAMED + 'steps: [{use: login.yaml, with: {pin: "{{ name }}"}}]',
            "name\nZq7x\n",
            {},
            "secret input pin",
        ),
        (
            NAMED + "steps: [{ask_human: Code?, as: code, secret: true}]",
            "name\nAcme\n",
            {},
            "secret question",
        ),
        (ONCE, "name\nAcme\n", {}, "RECIPE_LEDGER is not set"),
        (
            "inputs: {name: {}, note: {}}\n" + STEP,
            "name\nAcme\n",
            {"note": "x" * 1_100_000},
            "too large",
        ),
    ],
    ids=["flag", "column", "passed on", "question", "no ledger", "size"],
)
def test_a_sender_refuses_before_sending(batch_of, write, server, recipe, rows, pairs, cause):
    write(LOGIN, "login.yaml")
    with pytest.raises(Invalid, match=cause) as refusal:
        temporal_executor(server.address, batch_of(recipe, rows, **pairs), Options())
    assert "Zq7x" not in " ".join([refusal.value.message, *refusal.value.hints])


def test_a_server_or_namespace_that_is_not_there_is_named(batch_of, server, monkeypatch):
    batch = batch_of(NAMED + STEP)
    with pytest.raises(Invalid, match="HOST:PORT"):
        temporal_executor("127.0.0.1", batch, Options())
    with pytest.raises(Unavailable, match="Connection refused"):
        temporal_executor(f"127.0.0.1:{free_port()}", batch, Options())
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "accounts")
    with pytest.raises(Unavailable, match="accounts is not found"):
        temporal_executor(server.address, batch, Options())


@pytest.mark.parametrize("name", ["recipe.yaml", "part.yaml", "part.lock.yaml", "recipe.lock.yaml"])
def test_a_worker_refuses_any_file_that_differs(request_and_clone, write, name):
    write(STEP, "part.yaml")
    write("", "part.lock.yaml")
    row_request, clone = request_and_clone(USING)
    with (clone / name).open("a") as file:
        file.write("# edited\n")
    with pytest.raises(Invalid, match=f"its {name} differs"):
        RequestValidator(Project(clone)).plan_for(row_request)


def test_line_ends_and_a_lock_written_in_mid_batch_are_no_difference(request_and_clone):
    row_request, clone = request_and_clone(NAMED + STEP)
    recipe = clone / "recipe.yaml"
    recipe.write_bytes(recipe.read_bytes().replace(b"\n", b"\r\n"))
    validator = RequestValidator(Project(clone))
    plan = validator.plan_for(row_request)
    (clone / "recipe.lock.yaml").write_text("version: 1\n")
    assert validator.plan_for(row_request) is plan


def test_a_worker_runs_nothing_from_outside_its_checkout(request_and_clone):
    row_request, clone = request_and_clone(NAMED + STEP)
    outside = shutil.copy(clone / "recipe.yaml", clone.parent)
    shutil.copy(outside, clone / ".recipe")
    (clone / "link.yaml").symlink_to(outside)
    for name in ("../recipe.yaml", outside, "link.yaml", ".recipe/recipe.yaml"):
        files = {name: row_request.files["recipe.yaml"]}
        with pytest.raises(Invalid, match="outside the checkout"):
            RequestValidator(Project(clone)).plan_for(
                replace(row_request, recipe=name, files=files)
            )


def test_a_worker_needs_the_senders_own_ledger(request_and_clone, tmp_path_factory, monkeypatch):
    ledgers = tmp_path_factory.mktemp("ledgers")
    monkeypatch.setenv("RECIPE_LEDGER", str(ledgers / "shared.sqlite"))
    row_request, clone = request_and_clone(ONCE)
    assert RequestValidator(Project(clone)).plan_for(row_request).once
    for ledger, cause in (("", "is not set"), (ledgers / "own.sqlite", "is not the ledger")):
        monkeypatch.setenv("RECIPE_LEDGER", str(ledger))
        with pytest.raises(Invalid, match=cause):
            RequestValidator(Project(clone)).plan_for(row_request)


def test_only_the_worker_needs_the_secret(request_and_clone):
    row_request, clone = request_and_clone(WITH_PIN)
    with pytest.raises(Invalid, match="no value for the input pin"):
        RequestValidator(Project(clone)).plan_for(row_request)


def test_a_path_in_the_senders_checkout_means_the_workers_own_file(request_and_clone, tmp_path):
    recipe = "inputs: {near: {type: path}, far: {type: path}}\n" + STEP
    row_request, clone = request_and_clone(recipe, "near,far\nscans/1.pdf,../2.pdf\n")
    validator = RequestValidator(Project(clone))
    given = validator.given(row_request, validator.plan_for(row_request))
    assert given == {"near": str(clone / "scans/1.pdf"), "far": str(tmp_path.parent / "2.pdf")}


def test_a_stale_worker_stops_the_batch_and_a_strict_one_keeps_its_mode(machine, site):
    recipe = f"inputs: {{name: {{}}, port: {{}}}}\nsteps: [{post('{{ name }}')}]\n"
    sender, worker = machine(recipe), machine(recipe + "# old\n", RECIPE_MODE="read-only")
    worker.work()
    batch = sender.send([f"Shop {number}" for number in range(20)], "-i", f"port={site.port}")
    batch.ends(2)
    assert "its pay.yaml differs from the sender's" in batch.said
    assert set(sender.results().values()) == {"invalid", "not_run"}
    worker.write(recipe)
    [run] = sender.send(["Acme"], "-i", f"port={site.port}").ends(4)["runs"]
    assert "read-only" in run["error"]["message"]
    assert site.posts == []


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("run recipe.yaml --each rows.csv", None),
        ("run recipe.yaml --each rows.csv --temporal ADDRESS", "temporal"),
        ("worker --temporal ADDRESS", "temporal"),
        ("answer --temporal ADDRESS", "temporal"),
        ("ledger", "postgres"),
    ],
)
def test_without_the_extras_all_else_works(batch_of, monkeypatch, tmp_path, arguments, extra):
    batch_of(ONCE)
    address = f"127.0.0.1:{free_port()}"
    if extra == "postgres":
        monkeypatch.setenv("RECIPE_LEDGER", f"postgresql://{address}/keys")
    program = (
        "import sys; sys.modules.update(temporalio=None, psycopg=None);"
        "from runner.cli.main import main; main()"
    )
    argv = [sys.executable, "-c", program, *arguments.replace("ADDRESS", address).split()]
    ended = subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert ended.returncode == (5 if extra else 0), ended.stderr
    assert (f"needs the {extra} extra" in ended.stderr) == bool(extra)
    assert (tmp_path / "a.txt").exists() == (extra is None)


def test_rows_with_one_key_and_different_data_do_not_pass(machine, tmp_path):
    recipe = """
        inputs: {name: {}}
        steps:
          - set: {initial: "{{ name[0] }}"}
          - once: greet-{{ initial }}
            act: run
            value: [echo, "{{ name }}"]
            as: said
            expect: {that: name in said}
    """
    shared = machine(recipe, RECIPE_LEDGER=str(tmp_path / "keys.sqlite"))
    shared.work()
    shared.send(["Acme", "Alder"], "--jobs", 1).ends(1)
    assert shared.results() == {"Acme": "passed", "Alder": "failed"}
    assert "different data: name" in shared.results("error")["Alder"]
    shared.send(["Alder"]).says("was done with different data: name").ends(0)
