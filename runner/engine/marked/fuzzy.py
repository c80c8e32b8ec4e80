"""`fuzzy`: the written target, then the locked one, and only then the model's pick."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from runner.drivers.actions import Action
from runner.drivers.elements import Element
from runner.drivers.naming import flow
from runner.drivers.targets import Target, quote
from runner.engine.looking.conditions import Check
from runner.engine.looking.finding import NotFound, looks
from runner.engine.looking.photos import keep_screen
from runner.engine.marked import locks
from runner.engine.marked.consulting import consult, refusal, require_model
from runner.engine.marked.sight import Sight, View, entry_for
from runner.engine.run import Frame
from runner.engine.sending import door
from runner.engine.sending.requests import Candidate, Request
from runner.engine.steps.observe import read_screen
from runner.errors import Failed, RunnerError
from runner.evidence.events import Repaired
from runner.fuzzy import lock, prompts
from runner.fuzzy.bindings import literal
from runner.fuzzy.outline import Entry, Outline
from runner.fuzzy.pinning import cannot_follow
from runner.language.plan import Act, Observe

# Gives a picked element as it is now, or raises NotReady. Called just before it is used.
Confirm = Callable[[], Element | None]
# Does the step on the first of the candidates that is there, and returns that one.
Attempt = Callable[[Sequence[Candidate], Confirm], Candidate | None]


def act(step: Act, frame: Frame, request: Request) -> None:
    def attempt(candidates: Sequence[Candidate], confirm: Confirm) -> Candidate | None:
        def shape(element: Element | None) -> Action:
            confirm()
            return request.shape(element)

        sent = door.send(frame, replace(request, candidates=tuple(candidates), shape=shape))
        return sent.aim.candidate

    FuzzyStep(step, frame, request.candidates, attempt).perform()


def observe(step: Observe, frame: Frame, written: Sequence[Candidate]) -> None:
    def attempt(candidates: Sequence[Candidate], confirm: Confirm) -> Candidate:
        if element := confirm():
            keep_screen(frame, "before", element)
            candidates = [replace(candidates[0], element=element)]
        return read_screen(step, frame, candidates)

    FuzzyStep(step, frame, written, attempt).perform()


class FuzzyStep:
    def __init__(
        self, step: Act | Observe, frame: Frame, written: Sequence[Candidate], attempt: Attempt
    ) -> None:
        self._step = step
        self._frame = frame
        self._written = written[0].target if written else None
        self._attempt = attempt
        self._description = frame.scope.text(step.fuzzy)
        self._sight = Sight(frame, step, step.fuzzy, step.target.data if step.target else None)
        self._known = frame.run.locks.known(frame, step)

    def perform(self) -> None:
        candidates = self._candidates()
        if not candidates:
            self._repair([])
            return
        try:
            used = self._attempt(candidates, lambda: None)
        except NotFound as miss:
            # Only the search for this step's own element falls back, and never what was sent.
            if all(miss.target is not each.target for each in candidates):
                raise
            if why := refusal(self._frame):
                miss.hints.insert(0, why)
                raise
        else:
            if used and used.target is not self._written:
                self._report_reuse(used)
            return
        self._repair(candidates)

    def _candidates(self) -> list[Candidate]:
        candidates = [Candidate(self._written)] if self._written else []
        if self._known and (entry := self._known.entry).target:
            target = self._sight.target(entry.target, entry.at)
            candidates.append(Candidate(target, self._known.chosen_by))
        for data in locks.recalled(self._frame, "pick"):
            locks.note(self._frame, "pick", data)
            candidates.append(Candidate(Target.from_data(data), "model"))
        return candidates

    def _report_reuse(self, used: Candidate) -> None:
        assert used.target
        new, reason = _spelled(used.target), ""
        if (
            self._known
            and self._known.entry.target
            and used.target == self._sight.target(self._known.entry.target)
        ):
            new, reason = self._known.entry.decision, self._known.entry.reason
        self._frame.run.emit(self._event(new, reason, "reused", [self._written]))

    def _repair(self, missed: Sequence[Candidate]) -> None:
        step, frame, sight = self._step, self._frame, self._sight
        require_model(frame)
        old = [each.target for each in missed]
        view, picked, reason = self._pick(old)
        element = sight.confirmed(picked)
        pin = sight.pin(view, picked, reading=isinstance(step, Observe))
        at = self._written.at if self._written else None
        if target := sight.plain_target(picked, pin):
            target = replace(target, at=at)
            locks.note(frame, "pick", target.to_data())
        data = pin.target and pin.target | ({"at": list(at)} if at else {})
        new = flow(data, templates=True) if data else _spelled(target) if target else str(element)
        repair = self._event(new, reason, "picked", old)
        frame.run.emit(repair)
        proves = self._would_prove()
        try:
            self._attempt(
                [Candidate(target, "model", element, at)], lambda: sight.confirmed(picked)
            )
        except RunnerError as error:
            error.hints.append(f"the model picked {element}: {reason}")
            locks.drop(frame.run, repair, "the step did not pass")
            raise
        if fault := pin.fault or min(map(cannot_follow, pin.doubted), default=""):
            locks.drop(frame.run, repair, fault)
            return
        entry = lock.Entry(
            step=literal(step.fuzzy), target=data, reason=reason, model=frame.run.model.own_name
        )
        frame.run.locks.keep(frame, step, entry, repair, now=proves)

    def _pick(self, old: Sequence[Target | None]) -> tuple[View, Entry, str]:
        """With no target to have waited for, a screen that fills up later gets a second asking."""
        sight = self._sight
        sight.settle()
        view = sight.look()
        shown = sight.outline(view.snapshot)
        picked, reason = self._ask(shown, old)
        if picked is None and not old and (later := self._next_screen(shown)):
            view = later
            picked, reason = self._ask(sight.outline(view.snapshot), old)
        if picked is None:
            app = self._frame.live_app.name
            raise Failed(
                f"the model found no element for {quote(self._description)} (app {app})",
                *(f"there was no single {target}" for target in old),
                f"it said: {reason}",
                "nothing was sent",
            )
        return view, picked, reason

    def _next_screen(self, shown: Outline) -> View | None:
        sight = self._sight
        for _ in looks(self._frame.driver, self._frame.deadline()):
            if sight.outline(sight.look().snapshot).text != shown.text:
                sight.settle()
                return sight.look()
        return None

    def _ask(self, shown: Outline, old: Sequence[Target | None]) -> tuple[Entry | None, str]:
        step, secrets = self._step, self._frame.run.secrets
        purpose = step.verb if isinstance(step, Act) else f"read its {step.read}"
        before = [flow(secrets.redact_data(each.to_data())) for each in old if each]
        question = prompts.pick(secrets.redact(self._description), purpose, before, shown.text)

        def accept(answer: Any) -> tuple[Entry | None, str]:
            choice = prompts.choice_in(answer, question)
            picked = None if choice.ref is None else entry_for(choice.ref, shown)
            return picked, prompts.brief(choice.reason)

        try:
            return consult(self._frame, question, accept)
        except RunnerError as error:
            error.hints += [
                *(f"there was no single {target}" for target in old),
                "nothing was sent",
            ]
            raise

    def _would_prove(self) -> bool:
        """An `expect` that holds already says nothing about the pick."""
        step = self._step
        if not isinstance(step, Act) or step.expect is None:
            return False
        with suppress(Failed):
            return not Check(self._frame, step.expect).look(self._frame.deadline()).holds
        return True

    def _event(self, new: str, reason: str, state: str, old: Sequence[Target | None]) -> Repaired:
        before = next((_spelled(target) for target in reversed(old) if target), None)
        return Repaired(step=self._frame.step, old=before, new=new, reason=reason, state=state)


def _spelled(target: Target) -> str:
    return flow(target.to_data())
