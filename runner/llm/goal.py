"""`llm_step` as a goal: the locked actions, then the model's, until `expect` is seen to hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed, RunnerError
from runner.drivers.driver import NotReady, Unsupported
from runner.engine.actions import send
from runner.engine.actions.requests import TargetCandidate
from runner.engine.context import StepContext
from runner.engine.queries.conditions import ConditionEvaluator, ConditionResult
from runner.engine.queries.element_search import poll
from runner.language import templates
from runner.language.plan import LlmStep
from runner.llm import lock_entries
from runner.llm.goal_actions import (
    REPEATABLE,
    DuplicateAction,
    GoalAction,
    GoalActionSender,
    has_marker,
)
from runner.llm.goal_conversation import GoalConversation, GoalTurn
from runner.llm.goal_recording import GoalRecording
from runner.llm.model_calls import refusal
from runner.llm.screen_context import ScreenContext, ScreenView
from runner.ui.elements import Snapshot
from runner.ui.targets import Target

# How long an action's target gets to turn up after a later one's has.
_GRACE_SECONDS = 1.0
_TICK = 0.25
_GLANCE_NODES = 3000


@dataclass(frozen=True, slots=True)
class _Known:
    move: GoalAction
    # As the lock file has it. None for one that a replay took from the trace.
    written: dict[str, Any] | None = None

    @property
    def is_needed(self) -> bool:
        """To go on without opening this run's row, or entering its value, would do other work."""
        return "{{" in str(self.written)


class Goal:
    def __init__(self, step: LlmStep, context: StepContext) -> None:
        assert step.expect
        self._step = step
        self._context = context
        self._driver = context.driver
        self._check = ConditionEvaluator(context, step.expect)
        self._verdict = ConditionResult(None)
        self._sight = ScreenContext(context, step, step.instruction)
        self._mover = GoalActionSender(context)
        self._known = context.run.locks.known(context, step)
        self._script = GoalRecording(step, context, self._sight, self._known)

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
            was_in_doubt = self._context.run.in_doubt
            if isinstance(error, RunnerError) and "nothing was sent" in error.hints:
                error.hints.remove("nothing was sent")
            doubts = [
                send.mark_uncertain(self._context, each, error) for each in self._mover.intents
            ]
            if was_in_doubt:
                raise
            raise doubts[-1] from error
        self._script.conclude()

    def _holds_at_first(self) -> bool:
        deadline = self._context.deadline()
        for look in poll(self._driver, deadline):
            self._verdict = self._check.look_before_sending(look)
            if not self._verdict.passing:
                break
        return bool(self._verdict.holds)

    def _holds(self, deadline: Deadline) -> bool:
        self._verdict = self._check.wait(deadline, lambda: send.dismiss(self._context))
        return bool(self._verdict.holds)

    def _known_moves(self) -> list[_Known]:
        context, known, moves = self._context, self._known, []
        for written in known.entry.actions if known else ():
            assert known
            at, by = known.entry.at or self._step.at, known.chosen_by
            aim = (
                TargetCandidate(self._sight.target(written["target"], at), by)
                if "target" in written
                else None
            )
            value = templates.parse(written["value"], at) if "value" in written else None
            text = None if value is None else context.scope.text(value)
            moves.append(
                _Known(
                    GoalAction(written["act"], aim, text, by, context.scope.is_secret(value)),
                    written,
                )
            )
        for data in lock_entries.recalled(context, "move"):
            if has_marker(data["value"] or "") or data["lost"]:
                break
            aim = (
                TargetCandidate(Target.from_data(data["target"]), "model")
                if data["target"]
                else None
            )
            secret = context.run.secrets.shows(data["value"] or "")
            moves.append(_Known(GoalAction(data["act"], aim, data["value"], "model", secret)))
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
                each for each in moves if self._matches(each.move.target, self._context.deadline())
            ]
            before = self._glance()
            try:
                self._send(known.move, before, record=known.written is None)
            except (NotReady, Unsupported, DuplicateAction):
                break
            self._script.reuse([each.written for each in (*passed, known) if each.written])
            if known.move.verb not in REPEATABLE and moves:
                self._sight.settle()
        # The search for a next move has had its wait; the last move's effect has not.
        return self._holds(Deadline.after(0) if moves else self._context.deadline())

    def _next_of(self, moves: Sequence[_Known], there_before: Sequence[_Known]) -> int | None:
        """None if the goal is reached, or none of them can be done.

        A later target that was there all along is no sign that the application has moved on, so
        for its sake a move is passed over only at the deadline.
        """
        deadline, since = self._context.deadline(), None
        for look in poll(self._driver, deadline, lambda: self._check.tick() or _TICK):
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
        step, context, sight = self._step, self._context, self._sight
        if why := refusal(context):
            raise Failed(f"the goal is not reached, and needs the model: {self._verdict.why}", why)
        dialogue = GoalConversation(step, context, sight)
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
        if not self._holds(context.deadline()):
            raise self._check.failure(
                self._verdict, f"the goal was not reached {ending}: {self._verdict.why}"
            )

    def _look(self) -> ScreenView | None:
        """None if the goal was reached while its `within`, a dialog perhaps, was away."""
        within, deadline = self._sight.within, self._context.deadline()
        for look in poll(self._driver, deadline, self._check.tick) if within else ():
            if self._matches(within, look):
                break
            if self._holds(Deadline.after(0)):
                return None
        return self._sight.look()

    def _take(self, turn: GoalTurn, view: ScreenView) -> str:
        """Do what the model chose, and say how it went."""
        before = self._glance()
        if turn.choice.action == "wait":
            self._await_change(before, self._context.deadline())
            return "You waited."
        try:
            move, draft = self._script.draft(turn, view)
            self._send(move, before, lambda: turn.entry and self._sight.confirmed(turn.entry))
        except (NotReady, Unsupported, DuplicateAction) as error:
            return f"Nothing was sent: {error.message}"
        self._script.add(draft)
        if move.verb in REPEATABLE:
            self._sight.settle()
        else:
            # What happens on a canvas does not show in the tree.
            patience = _GRACE_SECONDS if move.point else self._context.timeout
            self._await_change(before, self._context.deadline().within(patience))
        return "That was sent."

    def _send(
        self,
        move: GoalAction,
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
        except (NotReady, Unsupported, DuplicateAction):
            record = False
            raise
        finally:
            if record:
                lock_entries.note(self._context, "move", data)

    def _await_change(self, before: Snapshot, deadline: Deadline) -> None:
        """A slow answer must not look to the model like an action that did nothing."""
        for _ in poll(self._driver, deadline, self._check.tick):
            if self._holds(Deadline.after(0)):
                return
            if _content(self._glance()) != _content(before):
                break
        self._sight.settle()

    def _glance(self) -> Snapshot:
        deadline = self._context.deadline()
        for look in poll(self._driver, deadline):
            try:
                return self._driver.snapshot(None, look, limit=_GLANCE_NODES)
            except NotReady as error:
                last = error
        raise last


def _content(snapshot: Snapshot) -> list[object]:
    return [replace(node.element, focused=False, box=None) for node, _ in snapshot.walk()]
