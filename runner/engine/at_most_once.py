"""The state behind the first promise: what this run has sent, and what it may still send."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from runner.base.errors import RunnerError, Uncertain
from runner.base.project import Project
from runner.evidence.events import Event, KeyChanged, KeyState
from runner.ledger import open_ledger
from runner.ledger.advice import how_to_resolve
from runner.ledger.ledger import Ledger, LedgerEntry


class ClaimState(Enum):
    # Nothing that matters has been sent under the key, so the ledger does not hold it.
    FREE = auto()
    TAKEN = auto()
    # The commit went out, and may or may not have worked.
    COMMIT_SENT = auto()
    # The commit met its `fails_if`, so it is known to have changed nothing.
    TURNED_DOWN = auto()
    DONE = auto()


@dataclass(eq=False)
class OnceClaim:
    """One `once` key, for as long as its group runs. Only `AtMostOnce` changes it."""

    key: str
    state: ClaimState = ClaimState.FREE
    # A commit under a key inside this one was done. Those keys guard their own commits.
    inner_done: bool = False
    # A failure under this key was handled, so some of its work may not have been done.
    had_failure: bool = False

    @property
    def is_unsettled(self) -> bool:
        """The ledger holds the key, and not as done."""
        return self.state not in (ClaimState.FREE, ClaimState.DONE)


class KeyAlreadyDone(Exception):
    """The work under this claim's key has been done, perhaps by another run a moment ago."""

    def __init__(self, claim: OnceClaim) -> None:
        self.claim = claim


class AtMostOnce:
    """`claims` is always the keys that enclose a step, outermost first."""

    def __init__(
        self, project: Project, run_dir: Path, emit: Callable[[Event], None], first_action: int = 1
    ) -> None:
        self._project = project
        self._run_dir = run_dir
        self._emit = emit
        self._action_numbers = itertools.count(first_action)
        self._in_doubt = False
        self._skipped: list[str] = []
        self._ledger: Ledger | None = None

    @property
    def in_doubt(self) -> bool:
        """An action has been sent whose outcome is not known, so nothing more is sent."""
        return self._in_doubt

    @property
    def skipped(self) -> tuple[str, ...]:
        """The keys whose groups were skipped because they were done."""
        return tuple(self._skipped)

    def mark_in_doubt(self) -> None:
        self._in_doubt = True

    def refuse_if_in_doubt(self) -> None:
        if self._in_doubt:
            raise Uncertain("an earlier action's outcome is unknown, so no other is sent")

    def next_action_number(self) -> int:
        return next(self._action_numbers)

    def check_ledger(self) -> None:
        """Raises if the ledger cannot be used."""
        self._open_ledger().look_up("")

    def check_key(self, claim: OnceClaim) -> None:
        """Before a group starts. Raises KeyAlreadyDone, or Uncertain if another run holds it."""
        if entry := self._open_ledger().look_up(claim.key):
            raise self._obstacle(claim, entry)

    def skip(self, claim: OnceClaim, step: int) -> None:
        self._skipped.append(claim.key)
        self._announce(claim, step, KeyState.SKIPPED)

    def take_keys(
        self, claims: Sequence[OnceClaim], step: int, summary: str, *, commit: bool
    ) -> None:
        """Before an action that is not repeatable. Raises if it must not be sent."""
        commits_under_key = commit and bool(claims)
        if commits_under_key and claims[-1].state not in (ClaimState.FREE, ClaimState.TAKEN):
            raise Uncertain(
                f'a commit was already sent under the key "{claims[-1].key}"',
                "a key covers one commit, and later runs skip all of a group whose commit is done",
                "give each commit a key of its own; on a for_each, once is for each item",
            )
        for claim in claims:
            if claim.state is ClaimState.FREE:
                if entry := self._open_ledger().take(claim.key, str(self._run_dir)):
                    raise self._obstacle(claim, entry)
                claim.state = ClaimState.TAKEN
                self._announce(claim, step, KeyState.TAKEN)
        if commits_under_key:
            self._open_ledger().note_sending(claims[-1].key, summary)

    def commit_sending(self, claims: Sequence[OnceClaim]) -> None:
        """A commit belongs to the innermost key."""
        if claims:
            claims[-1].state = ClaimState.COMMIT_SENT

    def commit_turned_down(self, claims: Sequence[OnceClaim]) -> None:
        if claims:
            claims[-1].state = ClaimState.TURNED_DOWN

    def commit_done(self, claims: Sequence[OnceClaim], step: int) -> None:
        if not claims:
            return
        for enclosing in claims[:-1]:
            enclosing.inner_done = True
        try:
            self._finish(claims[-1], step)
        except RunnerError as error:
            error.hints.append("the commit itself worked, but the ledger could not be told")
            raise

    def note_handled_failure(self, claims: Sequence[OnceClaim]) -> None:
        for claim in claims:
            claim.had_failure = True

    def settle(self, claim: OnceClaim, step: int, *, passed: bool) -> None:
        """At the end of a group. The key is released only if no commit under it can have worked."""
        if self._in_doubt or claim.state not in (ClaimState.TAKEN, ClaimState.TURNED_DOWN):
            return
        if passed and claim.inner_done and not claim.had_failure:
            self._finish(claim, step)
            return
        self._open_ledger().release(claim.key)
        claim.state = ClaimState.FREE
        self._announce(claim, step, KeyState.RELEASED)

    def close(self) -> None:
        if self._ledger:
            self._ledger.close()

    def _open_ledger(self) -> Ledger:
        if self._ledger is None:
            self._ledger = open_ledger(self._project)
        return self._ledger

    def _finish(self, claim: OnceClaim, step: int) -> None:
        self._open_ledger().finish(claim.key)
        claim.state = ClaimState.DONE
        self._announce(claim, step, KeyState.DONE)

    def _announce(self, claim: OnceClaim, step: int, state: KeyState) -> None:
        self._emit(KeyChanged(step=step or None, key=claim.key, state=state))

    def _obstacle(self, claim: OnceClaim, entry: LedgerEntry) -> Exception:
        if entry.state == "done":
            return KeyAlreadyDone(claim)
        if self._open_ledger().is_running(entry):
            return Uncertain(
                f'the key "{claim.key}" is taken by a run that is still going, on {entry.host}',
                f"its folder is {entry.run_dir}; run this again when it has ended",
            )
        return Uncertain(
            f'the key "{claim.key}" was taken at {entry.changed} by a run that did not finish it',
            f"that run's last word: {entry.note}",
            f"its evidence: {entry.run_dir}",
            *how_to_resolve(self._project, claim.key),
        )
