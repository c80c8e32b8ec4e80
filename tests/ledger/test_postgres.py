"""What a server adds: it can stop, freeze and hang up, and its address holds a password."""

from contextlib import ExitStack

import pytest

from runner.base.clock import Deadline
from runner.base.errors import Invalid, NeedsHuman, RunnerError, Unavailable
from runner.ledger.keys import OnceKey
from runner.ledger.postgres import PostgresStore
from tests.ledger.conftest import entry_of
from tests.support.postgres import PASSWORD

PAY = """
    inputs: {suppliers: {type: list, default: [Acme, Birch, Cedar]}}
    apps: {shop: {url: "URL"}}
    steps:
      - for_each: suppliers
        as: supplier
        once: pay-{{ supplier }}
        on_error: continue
        steps:
          - {act: open, value: "/?for={{ supplier }}"}
          - {act: fill, target: Supplier, value: "{{ supplier }}"}
          - {act: click, target: Pay, commit: true, expect: Received}
"""
FORM = "<form method=post action=/pay><label>Supplier <input name=to></label><button>Pay</button>"


@pytest.mark.parametrize(
    ("fault", "cause"), [("stopped", "was lost"), ("frozen", "did not answer in 3s")]
)
def test_no_commit_follows_the_loss_of_the_server(
    postgres, database, site, run, monkeypatch, fault, cause
):
    def form(request):
        if request.query.get("for") == "Birch":
            postgres.stop() if fault == "stopped" else outage.enter_context(postgres.frozen())
        return FORM

    site.pages["/"] = form
    with ExitStack() as outage:
        monkeypatch.setenv("RECIPE_LEDGER", f"{database}?connect_timeout=3")
        result = run(PAY.replace("URL", site.url))
    assert (result.status, [post.form["to"] for post in site.posts]) == ("unavailable", ["Acme"])
    assert "PostgreSQL ledger" in result.error.message
    assert cause in result.error.message
    assert "this action was not sent" in result.error.hints
    records = [path.read_bytes() for path in result.run_dir.rglob("*") if path.is_file()]
    assert not any(b"s3same" in record for record in records)
    postgres.start()
    assert postgres.sql("SELECT state FROM recipe_keys WHERE key = 'pay-Acme'", database) == [
        ("done",)
    ]


def test_a_frozen_server_cannot_hang_a_new_connection(postgres, database, connect, monkeypatch):
    monkeypatch.setenv("RECIPE_LEDGER", f"{database}?connect_timeout=2")
    with postgres.frozen(), pytest.raises(Unavailable, match="cannot be reached"):
        connect()


def test_a_taker_that_lost_its_connection_sends_nothing_more(postgres, database, connect):
    taker = connect()
    taker.take(OnceKey.of("pay-1"), "runs/1")
    postgres.stop()
    postgres.start()
    for _ in range(2):
        with pytest.raises(Unavailable, match="was lost"):
            taker.note_sending(OnceKey.of("pay-1"), "click Pay", {})
    assert entry_of(connect(), "pay-1").note == "the commit was not sent"


def test_a_careless_server_still_commits_durably_and_probes_its_clients(postgres, database):
    for setting in ("synchronous_commit = off", "idle_session_timeout = '1h'"):
        postgres.sql(f"ALTER DATABASE {database.rpartition('/')[2]} SET {setting}")
    store = PostgresStore(database)
    settings = dict(store.execute("SELECT name, setting FROM pg_settings"))
    store.close()
    assert (settings["synchronous_commit"], settings["idle_session_timeout"]) == ("on", "0")
    assert (settings["tcp_keepalives_idle"], settings["tcp_keepalives_count"]) == ("10", "3")


def test_an_account_that_cannot_make_tables_can_use_them(postgres, database, connect, monkeypatch):
    owner = connect()
    owner.take(OnceKey.of("pay-1"), "runs/1")
    postgres.sql(f"CREATE ROLE robot LOGIN PASSWORD '{PASSWORD}'")
    postgres.sql("GRANT ALL ON ALL TABLES IN SCHEMA public TO robot", database)
    monkeypatch.setenv("RECIPE_LEDGER", database.replace("clerk", "robot"))
    robot = connect()
    assert robot.is_running(robot.take(OnceKey.of("pay-1"), "runs/2").entry)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://clerk:hunter2@HOST/postgres",
        "postgresql://clerk@HOST/postgres?password=hunter2",
        "postgresql://clerk:a@hunter2@HOST/postgres",
        "postgresql://clerk:hunter2/a@HOST/postgres",
        "postgresql://clerk:hunter2%zz@HOST/postgres",
        "postgresql://clerk:hunter2 a@HOST/postgres",
        "postgresql://clerk:hunter2@HOST/postgres?colour=red",
        "postgresql://clerk:hunter2@HOST/postgres?connect_timeout=soon",
        "postgresql://clerk:hunter2",
    ],
)
def test_no_message_shows_the_password(postgres, connect, monkeypatch, url):
    postgres.start()
    monkeypatch.setenv("RECIPE_LEDGER", url.replace("HOST", f"127.0.0.1:{postgres.port}"))
    with pytest.raises(RunnerError) as refusal:
        connect()
    assert "hunter2" not in " ".join([refusal.value.message, *refusal.value.hints])


@pytest.mark.parametrize(
    "name",
    [
        "mysql://clerk:hunter2@127.0.0.1/keys",
        "postgresql+psycopg://clerk:hunter2@127.0.0.1/keys",
        "postgres:/clerk:hunter2@127.0.0.1/keys",
        "'postgresql://clerk:hunter2@127.0.0.1/keys'",
        "sqlite:///keys.sqlite",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_another_kind_of_address_is_not_taken_for_a_file(connect, monkeypatch, tmp_path, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RECIPE_LEDGER", name)
    with pytest.raises(Invalid, match="neither a file's path nor") as refusal:
        connect()
    assert "hunter2" not in refusal.value.message
    assert not list(tmp_path.iterdir())


def test_a_restart_makes_no_live_run_resolvable_and_a_dead_one_after_a_while(
    postgres, database, connect, monkeypatch
):
    alive, dead = connect(), connect()
    alive.take(OnceKey.of("alive"), "runs/1")
    dead.take(OnceKey.of("dead"), "runs/2")
    dead.close()
    postgres.stop()
    postgres.start()
    ledger = connect()
    for key in ("alive", "dead"):
        with pytest.raises(NeedsHuman, match="alive, on"):
            ledger.resolve(key, done=False, by="accounts")
    deadline = Deadline.after(60)
    while not ledger.is_running(entry_of(ledger, "alive")):
        assert not deadline.passed
    monkeypatch.setattr("runner.ledger.postgres.RETURN_SECONDS", 0)
    ledger.resolve("dead", done=False, by="accounts")
    with pytest.raises(NeedsHuman, match="is still alive"):
        ledger.resolve("alive", done=False, by="accounts")


def test_accounts_with_schemas_of_their_own_share_one_ledger(
    postgres, database, connect, monkeypatch
):
    def as_account(name, parameters=""):
        monkeypatch.setenv("RECIPE_LEDGER", database.replace("clerk", name) + parameters)
        return connect()

    for name in ("north", "south"):
        postgres.sql(f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
        postgres.sql(f"CREATE SCHEMA AUTHORIZATION {name}", database)
    as_account("north").take(OnceKey.of("pay-1"), "runs/1")
    with pytest.raises(Unavailable, match="in the schema north, which this account may not use"):
        as_account("south")
    postgres.sql("GRANT north TO south")
    assert as_account("south").take(OnceKey.of("pay-1"), "runs/2").entry.run_dir == "runs/1"
    postgres.sql("CREATE TABLE south.recipe_keys (key TEXT)", database)
    with pytest.raises(Unavailable, match="split between the schemas north and south"):
        as_account("north")
    assert as_account("north", "?options=-csearch_path%3Dnorth").entries()


@pytest.mark.parametrize("emptying", ["TRUNCATE recipe_keys", "DROP TABLE recipe_keys"])
def test_an_emptied_database_is_a_lost_ledger(postgres, database, connect, emptying):
    connect().take(OnceKey.of("pay-1"), "runs/1")
    postgres.sql(emptying, database)
    with pytest.raises(Unavailable, match="has been emptied"):
        connect()


def test_libpq_s_own_timeout_variable_is_understood(database, connect, monkeypatch):
    for no_limit in ("0", "-1"):
        monkeypatch.setenv("PGCONNECT_TIMEOUT", no_limit)
        assert connect().entries() == []
    monkeypatch.setenv("PGCONNECT_TIMEOUT", "soon")
    with pytest.raises(Invalid, match="PGCONNECT_TIMEOUT"):
        connect()
