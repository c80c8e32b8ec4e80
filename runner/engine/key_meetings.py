"""One key must mean one piece of work. These are the rules for a run that meets a key twice."""

from collections.abc import Sequence
from dataclasses import dataclass

from runner.base.errors import Failed
from runner.engine.key_data import KeyData, KeyDataReader
from runner.language.once_analysis import is_search, starves_its_loop
from runner.language.plan import Block, Plan
from runner.ledger.entries import Digests, differing
from runner.ledger.keys import OnceKey

TELL_THEM_APART = (
    "if they are different work, put what tells them apart into the key; if not, correct the data"
)
# In the warning for a key that an earlier run did.
DONE_WITH_OTHER_DATA = "is skipped, but was done with different data"


class KeyClash(Failed):
    """No `catch` handles it, as the run would then pass with work left out."""


@dataclass(frozen=True, slots=True)
class _Meeting:
    group: Block | Plan
    digests: Digests


class KeyMeetings:
    """The keys that this run has done or skipped."""

    def __init__(self, run_folder: str) -> None:
        self.reader = KeyDataReader(run_folder)
        self._first: dict[str, _Meeting] = {}

    def __contains__(self, key: OnceKey) -> bool:
        return key.plain in self._first

    def add(self, key: OnceKey, group: Block | Plan, data: KeyData) -> None:
        self._first.setdefault(key.plain, _Meeting(group, data.digests))

    def refuse_other_work(
        self, key: OnceKey, group: Block | Plan, recipe: Plan, data: KeyData
    ) -> None:
        """For a key that was met before, and is about to be skipped."""
        first = self._first[key.plain]
        if isinstance(group, Block) and first.group is group:
            if is_search(group):
                return
            if starves_its_loop(group, recipe):
                raise KeyClash(
                    f'the once key "{key.name}" is the same in every round of its loop',
                    "it is done, so this round and all later ones would be skipped",
                    "put the item into the key with double braces, as in pay-{{ row.number }}",
                )
        if names := differing(first.digests, data.digests):
            raise clash(key, names, "earlier in this run")


def clash(key: OnceKey, names: Sequence[str], where: str) -> KeyClash:
    return KeyClash(
        f'the once key "{key.name}" was used {where} with different data: {", ".join(names)}',
        "the key is done, so this work was not sent",
        TELL_THEM_APART,
    )
