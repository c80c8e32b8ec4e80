"""`llm_step` as a goal: the locked actions, then the model's, until `expect` is seen to hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from runner import clock
from runner.clock import Deadline
from runner.drivers.elements import Snapshot
from runner.drivers.port import NotReady, Unsupported
from runner.drivers.targets import Target
from runner.engine.looking.conditions import Check, Verdict
from runner.engine.looking.finding import looks
from runner.engine.marked import locks
from runner.engine.marked.consulting import refusal
from runner.engine.marked.dialogue import Dialogue, Turn
from runner.engine.marked.moves import REPEATABLE, Move, Mover, SentBefore, has_marker
from runner.engine.marked.script import Script
from runner.engine.marked.sight import Sight, View
from runner.engine.run import Frame
from runner.engine.sending import door
from runner.engine.sending.requests import Candidate
from runner.errors import Failed, RunnerError
from runner.language import templates
from runner.language.plan import LlmStep

# How long an action's target gets to turn up after a later one's has.
_GRACE_SECONDS = 1.0
_TICK = 0.25
_GLANCE_NODES = 3000


@dataclass(frozen=True, slots=True)
class _Known:
    move: Move
    # As the lock file has it. None for one that a replay took from the trace.
    written: dict[str, Any] | None = None

    @property
    def is_needed(self) -> bool:
        """To go on without opening this run's row, or entering its value, would do other work."""
        return "{{" in str(self.written)


class Goal:
    def __init__(self, step: LlmStep, frame: Frame) -> None:
        assert step.expect
        self._step = step
        self._frame = frame
        self._driver = frame.driver
        self._check = Check(frame, step.expect)
        self._verdict = Verdict(None)
        self._sight = Sight(frame, step, step.instruction)
        self._mover = Mover(frame)
        self._known = frame.run.locks.known(frame, step)
        self._script = Script(step, frame, self._sight, self._known)

    def pursue(self) -> None:
        if self._holds_at_first():
            return
        try:
            if not self._follow(self._known_moves()):
                self._explore()
        except BaseException as error:
            self._script.abandon()
            if not self._mover.intents:
                raise
            # Any of them may have been the one that changed the world.
            was_in_doubt = self._frame.run.in_doubt
            if isinstance(error, RunnerError) and "nothing was sent" in error.hints:
                error.hints.remove("nothing was sent")
            doubts = [door.give_up(self._frame, each, error) for each in self._mover.intents]
            if was_in_doubt:
                raise
            raise doubts[-1] from error
        self._script.conclude()

    def _holds_at_first(self) -> bool:
        deadline = self._frame.deadline()
        for look in looks(self._driver, deadline):
            self._verdict = self._check.look_before_sending(look)
            if not self._verdict.passing:
                break
        return bool(self._verdict.holds)

    def _holds(self, deadline: Deadline) -> bool:
        self._verdict = self._check.wait(deadline, lambda: door.dismiss(self._frame))
        return bool(self._verdict.holds)

    def _known_moves(self) -> list[_Known]:
        frame, known, moves = self._frame, self._known, []
        for written in known.entry.actions if known else ():
            assert known
            at, by = known.entry.at or self._step.at, known.chosen_by
            aim = (
                Candidate(self._sight.target(written["target"], at), by)
                if "target" in written
                else None
            )
            value = templates.parse(written["value"], at) if "value" in written else None
            text = None if value is None else frame.scope.text(value)
            moves.append(
                _Known(Move(written["act"], aim, text, by, frame.scope.is_secret(value)), written)
            )
        for data in locks.recalled(frame, "move"):
            if has_marker(data["value"] or "") or data["lost"]:
                break
            aim = Candidate(Target.from_data(data["target"]), "model") if data["target"] else None
            secret = frame.run.secrets.shows(data["value"] or "")
            moves.append(_Known(Move(data["act"], aim, data["value"], "model", secret)))
        return moves

    def _follow(self, moves: list[_Known]) -> bool:
        """Whether these reached the goal."""
        if not moves:
            return False
        # Of the moves to come, those whose targets were there before the last one was sent.
        there_before: list[_Known] = []
        while moves and (index := self._next_of(moves, there_before)) is not None:
            passed, known, moves = moves[:index], moves[index], moves[index + 1 :]
            there_before = [
                each for each in moves if self._matches(each.move.target, self._frame.deadline())
            ]
            before = self._glance()
            try:
                self._send(known.move, before, record=known.written is None)
            except (NotReady, Unsupported, SentBefore):
                break
            self._script.reuse([each.written for each in (*passed, known) if each.written])
            if known.move.verb not in REPEATABLE and moves:
                self._sight.settle()
        # The search for a next move has had its wait; the last move's effect has not.
        return self._holds(Deadline.after(0) if moves else self._frame.deadline())

    def _next_of(self, moves: Sequence[_Known], there_before: Sequence[_Known]) -> int | None:
        """None if the goal is reached, or none of them can be done.

        A later target that was there all along is no sign that the application has moved on, so
        for its sake a move is passed over only at the deadline.
        """
        deadline, since = self._frame.deadline(), None
        for look in looks(self._driver, deadline, lambda: self._check.tick() or _TICK):
            if self._holds(Deadline.after(0)):
                return None
            if moves[0].move.aim is None or self._matches(moves[0].move.target, look) == 1:
                return 0
            index = self._past_absent(moves, look)
            if index is None or any(moves[index] is each for each in there_before):
                since = None
            elif clock.now() - (since := since or clock.now()) >= _GRACE_SECONDS:
                break
        return index

    def _past_absent(self, moves: Sequence[_Known], deadline: Deadline) -> int | None:
        """The first move whose target is there, if all before it may be passed over."""
        for index, known in enumerate(moves):
            matches = self._matches(known.move.target, deadline)
            if matches == 1:
                return index
            if known.move.target and (matches != 0 or known.is_needed):
                break
        return None

    def _matches(self, target: Target | None, deadline: Deadline) -> int | None:
        """None when they cannot be counted."""
        with suppress(NotReady):
            if target and not (found := self._driver.find(target, deadline, limit=1)).cut:
                return found.count
        return None

    def _explore(self) -> None:
        step, frame, sight = self._step, self._frame, self._sight
        if why := refusal(frame):
            raise Failed(f"the goal is not reached, and needs the model: {self._verdict.why}", why)
        dialogue = Dialogue(step, frame, sight)
        ending = f"after {step.max_actions} actions, which is its max_actions"
        sight.settle()
        for _ in range(step.max_actions):
            if self._holds(Deadline.after(0)):
                return
            view = self._look()
            if view is None:
                return
            turn = dialogue.ask(view)
            if turn.choice.action == "stop":
                ending = f"when the model stopped ({turn.choice.reason})"
                break
            # The application may have got there while the model was thinking.
            if self._holds(Deadline.after(0)):
                return
            dialogue.tell(self._take(turn, view))
        if not self._holds(frame.deadline()):
            raise self._check.failure(
                self._verdict, f"the goal was not reached {ending}: {self._verdict.why}"
            )

    def _look(self) -> View | None:
        """None if the goal was reached while its `within`, a dialog perhaps, was away."""
        within, deadline = self._sight.within, self._frame.deadline()
        for look in looks(self._driver, deadline, self._check.tick) if within else ():
            if self._matches(within, look):
                break
            if self._holds(Deadline.after(0)):
                return None
        return self._sight.look()

    def _take(self, turn: Turn, view: View) -> str:
        """Do what the model chose, and say how it went."""
        before = self._glance()
        if turn.choice.action == "wait":
            self._await_change(before, self._frame.deadline())
            return "You waited."
        try:
            move, draft = self._script.draft(turn, view)
            self._send(move, before, lambda: turn.entry and self._sight.confirmed(turn.entry))
        except (NotReady, Unsupported, SentBefore) as error:
            return f"Nothing was sent: {error.message}"
        self._script.add(draft)
        if move.verb in REPEATABLE:
            self._sight.settle()
        else:
            # What happens on a canvas does not show in the tree.
            patience = _GRACE_SECONDS if move.point else self._frame.timeout
            self._await_change(before, self._frame.deadline().within(patience))
        return "That was sent."

    def _send(
        self,
        move: Move,
        screen: Snapshot,
        check: Callable[[], object] = lambda: None,
        *,
        record: bool = True,
    ) -> None:
        target = move.target
        data = {
            "act": move.verb,
            "target": target and replace(target, at=move.point).to_data(),
            "value": move.value,
            "lost": bool(move.aim and not target),
        }
        try:
            self._mover.send(move, screen, check)
        except (NotReady, Unsupported, SentBefore):
            record = False
            raise
        finally:
            if record:
                locks.note(self._frame, "move", data)

    def _await_change(self, before: Snapshot, deadline: Deadline) -> None:
        """A slow answer must not look to the model like an action that did nothing."""
        for _ in looks(self._driver, deadline, self._check.tick):
            if self._holds(Deadline.after(0)):
                return
            if _content(self._glance()) != _content(before):
                break
        self._sight.settle()

    def _glance(self) -> Snapshot:
        deadline = self._frame.deadline()
        for look in looks(self._driver, deadline):
            try:
                return self._driver.snapshot(None, look, limit=_GLANCE_NODES)
            except NotReady as error:
                last = error
        raise last


def _content(snapshot: Snapshot) -> list[object]:
    return [replace(node.element, focused=False, box=None) for node, _ in snapshot.walk()]
