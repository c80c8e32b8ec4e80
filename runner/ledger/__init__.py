"""The ledger of `once` keys, which makes "at most once" outlive a process."""

from contextlib import ExitStack, closing
from functools import partial

from runner.base.errors import Invalid, Unavailable
from runner.base.project import Project
from runner.ledger.history import LedgerHistory, remember
from runner.ledger.ledger import Ledger
from runner.ledger.location import LocatedStore, locate
from runner.ledger.losses import any_key, loss_of
from runner.ledger.schema import bring_up_to_date, format_of


def open_ledger(project: Project, *, create: bool = True, upgrade: bool = False) -> Ledger:
    """Raises if the ledger has been lost.

    Without `create`, one that does not exist yet reads as empty, and one that does keeps its
    format, unless `upgrade` is given.
    """
    with ExitStack() as on_error:
        located = locate(project, create=False)
        on_error.callback(located.store.close)
        exists = bool(format_of(located.store))
        if loss := loss_of(located, project):
            raise loss
        if create and not exists:
            on_error.close()
            located = locate(project, create=True)
            on_error.callback(located.store.close)
        if create or (upgrade and exists):
            bring_up_to_date(located.store)
        if create:
            _note_opening(project, located)
        on_error.pop_all()
    return Ledger(located.store, partial(remember, project, located.place, located.relative_name))


def _note_opening(project: Project, located: LocatedStore) -> None:
    history = LedgerHistory.of(project)
    known = history.witnesses.get(located.place, "")
    witness = known or any_key(located.store)
    if not history.last or (witness and (history.last, known) != (located.place, witness)):
        remember(project, located.place, located.relative_name, witness)


def require_ledger(project: Project) -> None:
    with closing(locate(project, create=False).store) as store:
        if not format_of(store):
            raise Unavailable(
                f"{store.name} does not exist or is blank, and --require-ledger was given",
                "restore it, or check RECIPE_LEDGER",
                "to start an empty one on purpose: recipe ledger --new",
            )


def start_anew(project: Project) -> str:
    """Go on with whatever is at the ledger's place now, and say what that is. Nothing is erased."""
    located = locate(project, create=True)
    with closing(located.store) as store:
        key = any_key(store)
        if key and not loss_of(located, project):
            raise Invalid(
                f"{store.name} is not lost, and --new never erases keys",
                "to let one key run again: recipe resolve KEY --reopen",
            )
        bring_up_to_date(store)
        remember(project, located.place, located.relative_name, key)
        return f"{store.name} " + ("is in use, with the keys that it has" if key else "is empty")
