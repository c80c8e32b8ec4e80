"""The ledger's tables, and the way from each format to the next."""

from runner.base.errors import Unavailable
from runner.ledger.keys import OnceKey
from runner.ledger.store import Store

LEDGER_FORMAT = 2
STATES = "'taken', 'done', 'twin', 'open'"
# Format 2 adds these. The first two are the forms of `OnceKey`, and the rest are in `LedgerEntry`.
ADDED_COLUMNS = ("plain", "folded", "apart_from", "data", "batch", "batch_data")
_FORMAT_1 = (
    "CREATE TABLE IF NOT EXISTS recipe_format (version INTEGER PRIMARY KEY)",
    "CREATE TABLE IF NOT EXISTS recipe_identity (one INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    """CREATE TABLE IF NOT EXISTS recipe_keys (
        key TEXT PRIMARY KEY,
        state TEXT NOT NULL CHECK (state IN ('taken', 'done')),
        taker TEXT NOT NULL,
        host TEXT NOT NULL,
        run_dir TEXT NOT NULL,
        changed TEXT NOT NULL,
        note TEXT NOT NULL
    )""",
)


def format_of(store: Store) -> int:
    """0 for a database with no ledger in it."""
    if not store.has_tables():
        return 0
    [(version,)] = store.execute("SELECT coalesce(max(version), 1) FROM recipe_format")
    if version > LEDGER_FORMAT:
        raise Unavailable(
            f"{store.name} has format {version}, and this version reads {LEDGER_FORMAT}",
            "upgrade recipe-runner",
        )
    return int(version)


def bring_up_to_date(store: Store) -> None:
    """A runner of format 1 would miss twins, so it is shut out: when it starts, by the format's
    number, and if it is running already, by the added columns, which have no default."""
    if format_of(store) == LEDGER_FORMAT:
        return
    with store.transaction("the tables"):
        version = format_of(store)
        if version == 0:
            for statement in _FORMAT_1:
                store.execute(statement)
        if version < LEDGER_FORMAT:
            _add_key_forms(store)
            store.execute(
                f"INSERT INTO recipe_format VALUES ({LEDGER_FORMAT}) ON CONFLICT DO NOTHING"
            )


def _add_key_forms(store: Store) -> None:
    try:
        for statement in store.widening:
            store.execute(statement)
    except Unavailable as error:
        error.hints.append(
            "its tables need an upgrade: run `recipe ledger --upgrade` once, as their owner"
        )
        raise
    keys = [OnceKey.stored_as(name) for (name,) in store.execute("SELECT key FROM recipe_keys")]
    store.change(
        "UPDATE recipe_keys SET plain = ?, folded = ? WHERE key = ?",
        *((key.plain, key.folded, key.name) for key in keys),
    )
    store.execute("CREATE INDEX recipe_keys_folded ON recipe_keys (folded)")
