"""Telling a ledger that was lost from one that is new."""

from contextlib import closing

from runner.base import settings
from runner.base.errors import Unavailable
from runner.base.project import Project
from runner.ledger.history import LedgerHistory, runs_have_kept_keys
from runner.ledger.location import OWN_PLACE, LocatedStore
from runner.ledger.sqlite import SqliteStore
from runner.ledger.store import Store

_DANGER = "a run would do again what has been done"
_START_ANEW = "to go on without those keys, on purpose: recipe ledger --new"


def loss_of(located: LocatedStore, project: Project) -> Unavailable | None:
    """The history is read before the ledger, as another run may be adding its first key to both."""
    history, store = LedgerHistory.of(project), located.store
    if not history.last:
        return _loss_without_history(located, project)
    has_had_keys = any(history.witnesses.values())
    if has_had_keys and history.last != OWN_PLACE and not settings.ledger():
        return Unavailable(
            f"RECIPE_LEDGER is not set, but this project last used the ledger {history.last}",
            f"set it again: without that ledger, {_DANGER}",
            f"to use the project's own on purpose, set it once to {project.root / OWN_PLACE}",
        )
    witness = history.witnesses.get(located.place)
    if witness and not any_key(store):
        advice = f"restore it from a copy: without its keys, {_DANGER}"
        return Unavailable(f"{store.name} is missing or has been emptied", advice, _START_ANEW)
    if witness and not _holds(store, witness):
        return Unavailable(
            f'{store.name} has lost keys that it held, such as "{witness}"',
            f"it may be an older copy; restore the latest, or {_DANGER}",
            _START_ANEW,
        )
    has_moved = located.relative_name == history.relative_name and located.place != history.last
    last_witness = history.witnesses.get(history.last)
    if located.relative_name and has_moved and last_witness and not _holds(store, last_witness):
        return Unavailable(
            f"RECIPE_LEDGER is a relative path, which last led to {history.last}",
            f"from this folder it leads to {store.name}, which lacks those keys",
            "set it to an absolute path",
        )
    return None


def any_key(store: Store) -> str:
    rows = store.execute("SELECT key FROM recipe_keys LIMIT 1") if store.has_tables() else []
    return str(rows[0][0]) if rows else ""


def _holds(store: Store, key: str) -> bool:
    sql = "SELECT 1 FROM recipe_keys WHERE key = ?"
    return store.has_tables() and bool(store.execute(sql, [key]))


def _loss_without_history(located: LocatedStore, project: Project) -> Unavailable | None:
    if any_key(located.store) or not runs_have_kept_keys(project):
        return None
    if LedgerHistory.of(project).last or any_key(located.store):
        # Those were the keys of a run that has only just taken its first.
        return None
    own = project.root / OWN_PLACE
    if located.place != OWN_PLACE and own.exists():
        with closing(SqliteStore(own)) as store:
            if any_key(store):
                # The old keys are accounted for, so another ledger was named on purpose.
                return None
    return Unavailable(
        f"{located.store.name} is missing or empty, but earlier runs of this project stored keys",
        f"restore it, or set RECIPE_LEDGER to the ledger that they used: without it, {_DANGER}",
        _START_ANEW,
    )
