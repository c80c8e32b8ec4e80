"""A run's lock entries: those that it found, and those that it makes on the way."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runner.base.errors import RunnerError
from runner.base.project import shown
from runner.engine.context import StepContext
from runner.engine.recorded_run import RecordedRun
from runner.engine.run_context import RunContext
from runner.evidence.events import Observed, ReadingSource, Repaired, RepairState
from runner.guard.policy import Chooser
from runner.language.plan import Plan, Step
from runner.llm import lockfile
from runner.llm.lockfile import LockEntry

_Key = tuple[Path, str]


@dataclass(frozen=True, slots=True)
class ResolvedEntry:
    entry: LockEntry
    # LOCK, or MODEL for an entry that has yet to earn its place in the file.
    chosen_by: Chooser


@dataclass(frozen=True, slots=True)
class _PendingEntry:
    plan: Plan
    digest: str
    entry: LockEntry
    repair: Repaired


class LockEntries:
    def __init__(self, record: RecordedRun | None) -> None:
        self._record = record
        # Path to text, as each file was when the run began.
        self.sources: dict[str, str] = {}
        self._stored: dict[Path, dict[str, LockEntry]] = {}
        self._made: dict[_Key, ResolvedEntry] = {}
        self._waiting: list[_PendingEntry] = []

    def load(self, plan: Plan) -> dict[str, LockEntry]:
        if plan.path not in self._stored:
            path = lockfile.lock_path(plan)
            text = (
                self._record.start.sources.get(str(path))
                if self._record
                else lockfile.read_text(path)
            )
            self._stored[plan.path] = lockfile.parse(text, path) if text else {}
            if text:
                self.sources[str(path)] = text
        return self._stored[plan.path]

    def known(self, context: StepContext, step: Step) -> ResolvedEntry | None:
        """An entry of this run's own making goes into the trace, where a replay finds it."""
        digest = lockfile.digests(context.plan).get(id(step), step.digest)
        known = self._made.get((context.plan.path, digest))
        for data in recalled(context, "entry"):
            entry = LockEntry(step="", target=data["target"], actions=tuple(data["actions"]))
            known = ResolvedEntry(entry, Chooser(data["chosen_by"]))
        if known is None:
            stored = self.load(context.plan).get(digest)
            return ResolvedEntry(stored, Chooser.LOCK) if stored else None
        data = {"target": known.entry.target, "actions": list(known.entry.actions)}
        note(context, "entry", data | {"chosen_by": known.chosen_by})
        return known

    def keep(
        self, context: StepContext, step: Step, entry: LockEntry, repair: Repaired, *, now: bool
    ) -> None:
        """Unless `now`, it serves this run, and is written if the run passes."""
        digest = lockfile.digests(context.plan).get(id(step))
        if digest is None:
            drop(context.run, repair, "the step is not in the recipe's file")
            return
        waiting = _PendingEntry(context.plan, digest, entry, repair)
        key = context.plan.path, waiting.digest
        written = now and _write(context.run, waiting)
        self._made[key] = ResolvedEntry(entry, Chooser.LOCK if written else Chooser.MODEL)
        if not now:
            self._waiting.append(waiting)

    def settle(self, run: RunContext, *, passed: bool) -> None:
        for waiting in self._waiting:
            if not passed:
                drop(run, waiting.repair, "no expect proved it, and the run did not pass")
            elif (
                self._made[waiting.plan.path, waiting.digest].entry.decision
                != waiting.entry.decision
            ):
                drop(run, waiting.repair, "a later pick took its place")
            else:
                _write(run, waiting)


def drop(run: RunContext, repair: Repaired, why: str) -> None:
    run.emit(replace(repair, state=RepairState.DROPPED, message=why))


def note(context: StepContext, what: str, decision: object) -> None:
    """Put a decision into the trace, so that a replay needs no model."""
    address = f"{context.address}@{what}"
    context.run.emit(
        Observed(
            step=context.step,
            address=address,
            name=None,
            value=decision,
            source=ReadingSource.MODEL,
        )
    )


def recalled(context: StepContext, what: str) -> list[Any]:
    record = context.run.recorded
    return record.recall_all(f"{context.address}@{what}", ReadingSource.MODEL) if record else []


def _write(run: RunContext, waiting: _PendingEntry) -> bool:
    """Not being able to keep a repair does not fail the work that it made possible."""
    entry, redact = waiting.entry, run.secrets.redact
    decision = [entry.target, list(entry.actions)]
    if run.secrets.redact_data(decision) != decision:
        drop(run, waiting.repair, "it shows a secret")
        return False
    entry = replace(entry, step=redact(entry.step), reason=redact(entry.reason))
    try:
        lockfile.write(waiting.plan, {waiting.digest: entry})
    except (RunnerError, OSError) as error:
        why = getattr(error, "strerror", None) or error
        drop(
            run,
            waiting.repair,
            f"{shown(lockfile.lock_path(waiting.plan))} cannot be written: {why}",
        )
        return False
    run.emit(replace(waiting.repair, state=RepairState.LOCKED))
    return True
