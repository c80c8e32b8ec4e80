"""A goal's actions as the lock file will hold them, and whether it may."""

from dataclasses import dataclass, field, replace
from typing import Any

from runner.drivers.naming import flow
from runner.engine.marked import locks
from runner.engine.marked.dialogue import Turn
from runner.engine.marked.moves import Move, has_marker
from runner.engine.marked.sight import Sight, View
from runner.engine.run import Frame
from runner.engine.sending.requests import Candidate
from runner.evidence.events import Repaired
from runner.fuzzy import lock
from runner.fuzzy.bindings import Binding, literal, split, templated
from runner.fuzzy.kinship import texts_in
from runner.fuzzy.models.model import BadAnswer
from runner.fuzzy.pinning import Pin
from runner.language.plan import LlmStep


@dataclass(frozen=True, slots=True)
class Draft:
    written: dict[str, Any]
    reason: str
    fault: str = ""
    # Bindings that the screen as a whole was about, which need no place in any action.
    context: frozenset[Binding] = field(default_factory=frozenset)


class Script:
    def __init__(
        self, step: LlmStep, frame: Frame, sight: Sight, known: locks.Known | None
    ) -> None:
        self._step = step
        self._frame = frame
        self._sight = sight
        self._known = known
        self._actions: list[dict[str, Any]] = []
        self._drafts: list[Draft] = []

    def reuse(self, written: list[dict[str, Any]]) -> None:
        """Those that were passed over stay too: the banner may be back tomorrow."""
        self._actions += written

    def draft(self, turn: Turn, view: View) -> tuple[Move, Draft]:
        """Name the element now, since the action may take it off the screen."""
        choice, sight = turn.choice, self._sight
        written: dict[str, Any] = {"act": choice.action}
        aim, pin = None, Pin()
        if turn.entry:
            element = sight.confirmed(turn.entry)
            pin = sight.pin(view, turn.entry)
            target = sight.plain_target(turn.entry, pin)
            aim = Candidate(target, "model", element, turn.at)
            written["target"] = pin.target or (literal(target.to_data()) if target else {})
            if turn.at:
                written["target"] = written["target"] | {"at": list(turn.at)}
        value, secret = self._value(turn)
        if value is not None:
            written["value"] = templated(value, sight.bindings)
        fault = pin.fault or self._value_fault(choice.action, value)
        if turn.at and sight.bindings and not pin.bound:
            fault = fault or "a point cannot follow the expressions in the instruction"
        context = frozenset() if self._actions else self._headlines(view)
        move = Move(choice.action, aim, value, "model", secret)
        return move, Draft(written, choice.reason, fault, context)

    def add(self, draft: Draft) -> None:
        self._actions.append(draft.written)
        self._drafts.append(draft)
        new = flow(draft.written, templates=True)
        self._frame.run.emit(
            replace(self._repair("picked"), old=None, new=new, reason=draft.reason)
        )

    def abandon(self) -> None:
        if self._drafts:
            locks.drop(self._frame.run, self._repair("picked"), "the goal was not reached")

    def conclude(self) -> None:
        run = self._frame.run
        if not self._drafts:
            if self._known and self._actions:
                run.emit(self._repair("reused"))
            return
        repair = self._repair("picked")
        if fault := next((each.fault for each in self._drafts if each.fault), self._unused()):
            locks.drop(run, repair, fault)
            return
        entry = lock.Entry(
            step=literal(self._step.instruction),
            actions=tuple(self._actions),
            reason=repair.reason,
            model=run.model.own_name,
        )
        run.locks.keep(self._frame, self._step, entry, repair, now=True)

    def _value(self, turn: Turn) -> tuple[str | None, bool]:
        """A marker stands for a secret of the instruction's, and only in a password field."""
        value, secrets = turn.choice.value, self._frame.run.secrets
        if value is None or not has_marker(value):
            return value, False
        meant = [each.text for each in self._sight.bindings if secrets.redact(each.text) == value]
        if len(meant) == 1 and turn.entry and turn.entry.node.element.password:
            return meant[0], True
        raise BadAnswer(
            "chose to type a secret; only the instruction's may be, into a password field"
        )

    def _value_fault(self, verb: str, value: str | None) -> str:
        """Text that was copied from the screen, or worked out, would be stale in the next run."""
        if verb not in ("fill", "type") or not value:
            return ""
        words = [part for part in split(value, self._sight.bindings) if isinstance(part, str)]
        wording = self._sight.wording.casefold()
        if all(word.strip().casefold() in wording for word in words):
            return ""
        return f"the text to {verb} is not in the instruction, so it may differ another time"

    def _headlines(self, view: View) -> frozenset[Binding]:
        headings = [
            text
            for root in view.snapshot.roots
            for text, path in texts_in(root)
            if path[-1].element.role in ("heading", "window", "dialog")
        ]
        return frozenset(
            each
            for each in self._sight.bindings
            if not each.text.islower()
            and not each.text.isdigit()
            and sum(map(each.is_in, headings))
            and not any(map(each.has_rival_in, headings))
        )

    def _unused(self) -> str:
        """An expression that left no trace in the actions has shaped them in some other way."""
        spelled = str(self._actions)
        context = self._drafts[0].context
        for each in self._sight.bindings:
            if repr(each.source)[1:-1] not in spelled and each not in context:
                return f"no action holds {each.source}, so they may be wrong for another value"
        return ""

    def _repair(self, state: str) -> Repaired:
        known = self._known and self._known.entry
        reasons = dict.fromkeys(each.reason.rstrip(".") for each in self._drafts if each.reason)
        return Repaired(
            step=self._frame.step,
            old=known.decision if known and self._drafts else None,
            new=flow(self._actions, templates=True),
            reason="; ".join(reasons) or (known.reason if known else ""),
            state=state,
        )
