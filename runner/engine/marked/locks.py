"""A run's lock entries: those that it found, and those that it makes on the way."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runner.engine.record import Record
from runner.engine.run import Frame, Run
from runner.errors import RunnerError
from runner.evidence.events import Observed, Repaired
from runner.fuzzy import lock
from runner.fuzzy.lock import Entry
from runner.language.plan import Plan, Step
from runner.project import shown

_Key = tuple[Path, str]


@dataclass(frozen=True, slots=True)
class Known:
    entry: Entry
    # `lock`, or `model` for an entry that has yet to earn its place in the file.
    chosen_by: str


@dataclass(frozen=True, slots=True)
class _Waiting:
    plan: Plan
    digest: str
    entry: Entry
    repair: Repaired


class Locks:
    def __init__(self, record: Record | None) -> None:
        self._record = record
        # Path to text, as each file was when the run began.
        self.sources: dict[str, str] = {}
        self._stored: dict[Path, dict[str, Entry]] = {}
        self._made: dict[_Key, Known] = {}
        self._waiting: list[_Waiting] = []

    def load(self, plan: Plan) -> dict[str, Entry]:
        if plan.path not in self._stored:
            path = lock.lock_path(plan)
            text = (
                self._record.start.sources.get(str(path)) if self._record else lock.read_text(path)
            )
            self._stored[plan.path] = lock.parse(text, path) if text else {}
            if text:
                self.sources[str(path)] = text
        return self._stored[plan.path]

    def known(self, frame: Frame, step: Step) -> Known | None:
        """An entry of this run's own making goes into the trace, where a replay finds it."""
        digest = lock.digests(frame.plan).get(id(step), step.digest)
        known = self._made.get((frame.plan.path, digest))
        for data in recalled(frame, "entry"):
            entry = Entry(step="", target=data["target"], actions=tuple(data["actions"]))
            known = Known(entry, data["chosen_by"])
        if known is None:
            stored = self.load(frame.plan).get(digest)
            return Known(stored, "lock") if stored else None
        data = {"target": known.entry.target, "actions": list(known.entry.actions)}
        note(frame, "entry", data | {"chosen_by": known.chosen_by})
        return known

    def keep(self, frame: Frame, step: Step, entry: Entry, repair: Repaired, *, now: bool) -> None:
        """Unless `now`, it serves this run, and is written if the run passes."""
        digest = lock.digests(frame.plan).get(id(step))
        if digest is None:
            drop(frame.run, repair, "the step is not in the recipe's file")
            return
        waiting = _Waiting(frame.plan, digest, entry, repair)
        key = frame.plan.path, waiting.digest
        written = now and _write(frame.run, waiting)
        self._made[key] = Known(entry, "lock" if written else "model")
        if not now:
            self._waiting.append(waiting)

    def settle(self, run: Run, *, passed: bool) -> None:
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


def drop(run: Run, repair: Repaired, why: str) -> None:
    run.emit(replace(repair, state="dropped", message=why))


def note(frame: Frame, what: str, decision: object) -> None:
    """Put a decision into the trace, so that a replay needs no model."""
    address = f"{frame.address}@{what}"
    frame.run.emit(
        Observed(step=frame.step, address=address, name=None, value=decision, source="model")
    )


def recalled(frame: Frame, what: str) -> list[Any]:
    record = frame.run.record
    return record.recall_all(f"{frame.address}@{what}", "model") if record else []


def _write(run: Run, waiting: _Waiting) -> bool:
    """Not being able to keep a repair does not fail the work that it made possible."""
    entry, redact = waiting.entry, run.secrets.redact
    decision = [entry.target, list(entry.actions)]
    if run.secrets.redact_data(decision) != decision:
        drop(run, waiting.repair, "it shows a secret")
        return False
    entry = replace(entry, step=redact(entry.step), reason=redact(entry.reason))
    try:
        lock.write(waiting.plan, {waiting.digest: entry})
    except (RunnerError, OSError) as error:
        why = getattr(error, "strerror", None) or error
        drop(run, waiting.repair, f"{shown(lock.lock_path(waiting.plan))} cannot be written: {why}")
        return False
    run.emit(replace(waiting.repair, state="locked"))
    return True
