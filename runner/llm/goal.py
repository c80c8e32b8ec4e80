"""`llm_step` as a goal: the locked actions, then the model's, until `expect` is seen to hold."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed, RunnerError
from runner.drivers.driver import NotReady, Unsupported
from runner.engine.actions import send
from runner.engine.actions.not_sent import NOT_SENT_HINTS
from runner.engine.actions.requests import TargetCandidate
from runner.engine.context import StepContext
from runner.engine.queries.condition_kind import ConditionResult
from runner.engine.queries.conditions import ConditionEvaluator
from runner.engine.queries.element_search import poll, snapshot_when_ready
from runner.guard.policy import Chooser
from runner.language import templates
from runner.language.plan import LlmStep
from runner.llm import lock_entries
from runner.llm.goal_actions import DuplicateAction, GoalAction, GoalActionSender, has_marker
from runner.llm.goal_conversation import GoalConversation, GoalTurn
from runner.llm.goal_recording import GoalRecording
from runner.llm.model_calls import refusal
from runner.llm.screen_context import ScreenContext, ScreenView
from runner.llm.session import ModelSession
from runner.ui.elements import Snapshot
from runner.ui.targets import Target

# How long an action's target gets to turn up after a later one's has.
_GRACE_SECONDS = 1.0
_TICK = 0.25
_SNAPSHOT_NODES = 3000


@dataclass(frozen=True, slots=True)
class _KnownAction:
    goal_action: GoalAction
    # As the lock file has it. None for one that a replay took from the trace.
    written: dict[str, Any] | None = None

    @property
    def is_needed(self) -> bool:
        """To go on without opening this run's row, or entering its value, would do other work."""
        return "{{" in str(self.written)


class Goal:
    def __init__(self, step: LlmStep, context: StepContext, session: ModelSession) -> None:
        assert step.expect
        self._model = session.model
        self._step = step
        self._context = context
        self._driver = context.driver
        self._evaluator = ConditionEvaluator(context, step.expect)
        self._result = ConditionResult(None)
        self._screen = ScreenContext(context, step, step.instruction)
        self._sender = GoalActionSender(context, (v.text for v in self._screen.template_values))
        self._known = session.locks.known(context, step)
        self._recording = GoalRecording(step, context, session, self._screen, self._known)

    def pursue(self) -> None:
        if self._holds_at_first():
            return
        try:
            if not self._follow(self._known_actions()):
                self._explore()
        except BaseException as error:
            self._recording.abandon()
            if not self._sender.intents:
                raise
            # Any of them may have been the one that changed the world.
            was_in_doubt = self._context.run.at_most_once.in_doubt
            if isinstance(error, RunnerError):
                error.hints = [hint for hint in error.hints if hint not in NOT_SENT_HINTS]
            doubts = [
                send.mark_uncertain(self._context, each, error) for each in self._sender.intents
            ]
            if was_in_doubt:
                raise
            raise doubts[-1] from error
        self._recording.conclude()

    def _holds_at_first(self) -> bool:
        deadline = self._context.deadline()
        for look in poll(self._driver, deadline):
            self._result = self._evaluator.look_before_sending(look)
            if not self._result.transient:
                break
        return bool(self._result.holds)

    def _holds(self, deadline: Deadline) -> bool:
        self._result = self._evaluator.wait(deadline, lambda: send.dismiss(self._context))
        return bool(self._result.holds)

    def _known_actions(self) -> list[_KnownAction]:
        return [*self._locked_actions(), *self._replayed_actions()]

    def _locked_actions(self) -> Iterator[_KnownAction]:
        if self._known is None:
            return
        scope, entry, chosen_by = self._context.scope, self._known.entry, self._known.chosen_by
        at = entry.at or self._step.at
        for written in entry.actions:
            aim = None
            if "target" in written:
                aim = TargetCandidate(self._screen.target(written["target"], at), chosen_by)
            value = templates.parse(written["value"], at) if "value" in written else None
            text = None if value is None else scope.text(value)
            goal_action = GoalAction(written["act"], aim, text, chosen_by, scope.is_secret(value))
            yield _KnownAction(goal_action, written)

    def _replayed_actions(self) -> Iterator[_KnownAction]:
        for data in lock_entries.recalled(self._context, "move"):
            if has_marker(data["value"] or "") or data["lost"]:
                return
            aim = None
            if data["target"]:
                aim = TargetCandidate(Target.from_data(data["target"]), Chooser.MODEL)
            secret = self._context.run.secrets.shows(data["value"] or "")
            yield _KnownAction(GoalAction(data["act"], aim, data["value"], Chooser.MODEL, secret))

    def _follow(self, actions: list[_KnownAction]) -> bool:
        """Whether these reached the goal."""
        if not actions:
            return False
        # Of the moves to come, those whose targets were there before the last one was sent.
        there_before: list[_KnownAction] = []
        while actions and (index := self._next_of(actions, there_before)) is not None:
            passed, known, actions = actions[:index], actions[index], actions[index + 1 :]
            there_before = [
                each
                for each in actions
                if self._matches(each.goal_action.target, self._context.deadline())
            ]
            before = self._snapshot()
            try:
                self._send(known.goal_action, before, record=known.written is None)
            except (NotReady, Unsupported, DuplicateAction):
                break
            self._recording.reuse([each.written for each in (*passed, known) if each.written])
            if not known.goal_action.repeatable and actions:
                self._screen.settle()
        # The search for a next move has had its wait; the last move's effect has not.
        return self._holds(Deadline.after(0) if actions else self._context.deadline())

    def _next_of(
        self, actions: Sequence[_KnownAction], there_before: Sequence[_KnownAction]
    ) -> int | None:
        """None if the goal is reached, or none of them can be done.

        A later target that was there all along is no sign that the application has moved on, so
        for its sake a move is passed over only at the deadline.
        """
        deadline, since = self._context.deadline(), None
        for look in poll(self._driver, deadline, lambda: self._evaluator.tick() or _TICK):
            if self._holds(Deadline.after(0)):
                return None
            if (
                actions[0].goal_action.aim is None
                or self._matches(actions[0].goal_action.target, look) == 1
            ):
                return 0
            index = self._past_absent(actions, look)
            if index is None or any(actions[index] is each for each in there_before):
                since = None
            elif clock.now() - (since := since or clock.now()) >= _GRACE_SECONDS:
                break
        return index

    def _past_absent(self, actions: Sequence[_KnownAction], deadline: Deadline) -> int | None:
        """The first move whose target is there, if all before it may be passed over."""
        for index, known in enumerate(actions):
            matches = self._matches(known.goal_action.target, deadline)
            if matches == 1:
                return index
            if known.goal_action.target and (matches != 0 or known.is_needed):
                break
        return None

    def _matches(self, target: Target | None, deadline: Deadline) -> int | None:
        """None when they cannot be counted."""
        with suppress(NotReady):
            if target and not (found := self._driver.find(target, deadline, limit=1)).cut:
                return found.count
        return None

    def _explore(self) -> None:
        step, context, screen = self._step, self._context, self._screen
        if why := refusal(context):
            raise Failed(f"the goal is not reached, and needs the model: {self._result.why}", why)
        conversation = GoalConversation(step, context, self._model, screen)
        ending = f"after {step.max_actions} actions, which is its max_actions"
        screen.settle()
        for _ in range(step.max_actions):
            if self._holds(Deadline.after(0)):
                return
            view = self._look()
            if view is None:
                return
            turn = conversation.ask(view)
            if turn.choice.action == "stop":
                ending = f"when the model stopped ({turn.choice.reason})"
                break
            # The application may have got there while the model was thinking.
            if self._holds(Deadline.after(0)):
                return
            conversation.tell(self._take(turn, view))
        if not self._holds(context.deadline()):
            raise self._evaluator.failure(
                self._result, f"the goal was not reached {ending}: {self._result.why}"
            )

    def _look(self) -> ScreenView | None:
        """None if the goal was reached while its `within`, a dialog perhaps, was away."""
        within, deadline = self._screen.within, self._context.deadline()
        for look in poll(self._driver, deadline, self._evaluator.tick) if within else ():
            if self._matches(within, look):
                break
            if self._holds(Deadline.after(0)):
                return None
        return self._screen.look()

    def _take(self, turn: GoalTurn, view: ScreenView) -> str:
        """Do what the model chose, and say how it went."""
        before = self._snapshot()
        if turn.choice.action == "wait":
            self._await_change(before, self._context.deadline())
            return "You waited."
        try:
            goal_action, draft = self._recording.draft(turn, view)
            self._send(
                goal_action, before, lambda: turn.entry and self._screen.confirmed(turn.entry)
            )
        except (NotReady, Unsupported, DuplicateAction) as error:
            return f"Nothing was sent: {error.message}"
        self._recording.add(draft)
        if goal_action.repeatable:
            self._screen.settle()
        else:
            # What happens on a canvas does not show in the tree.
            patience = _GRACE_SECONDS if goal_action.point else self._context.timeout
            self._await_change(before, self._context.deadline().within(patience))
        return "That was sent."

    def _send(
        self,
        goal_action: GoalAction,
        screen: Snapshot,
        check: Callable[[], object] = lambda: None,
        *,
        record: bool = True,
    ) -> None:
        target = goal_action.target
        data = {
            "act": goal_action.verb,
            "target": target and replace(target, at=goal_action.point).to_data(),
            "value": goal_action.value,
            "lost": bool(goal_action.aim and not target),
        }
        try:
            self._sender.send(goal_action, screen, check)
        except (NotReady, Unsupported, DuplicateAction):
            record = False
            raise
        finally:
            if record:
                lock_entries.note(self._context, "move", data)

    def _await_change(self, before: Snapshot, deadline: Deadline) -> None:
        """A slow answer must not look to the model like an action that did nothing."""
        for _ in poll(self._driver, deadline, self._evaluator.tick):
            if self._holds(Deadline.after(0)):
                return
            if _content(self._snapshot()) != _content(before):
                break
        self._screen.settle()

    def _snapshot(self) -> Snapshot:
        return snapshot_when_ready(self._context, _SNAPSHOT_NODES)


def _content(snapshot: Snapshot) -> list[object]:
    return [replace(node.element, focused=False, box=None) for node, _ in snapshot.walk()]
