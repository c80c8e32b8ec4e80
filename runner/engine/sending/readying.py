"""The first phase of an action: finding its target and passing the guards. It sends no input."""

from dataclasses import dataclass
from typing import Protocol

from runner.clock import Deadline
from runner.drivers.actions import Action
from runner.drivers.elements import Element
from runner.drivers.port import Driver, NotReady
from runner.drivers.targets import Target
from runner.engine import yielding
from runner.engine.looking.finding import looks, timed_out
from runner.engine.looking.photos import keep_screen
from runner.engine.run import Frame
from runner.engine.sending import guarding
from runner.engine.sending.effects import Sender
from runner.engine.sending.intents import summary_of
from runner.engine.sending.proof import Proof
from runner.engine.sending.requests import Aim, Request, take_aim
from runner.guard.allowed import NotAllowed
from runner.guard.pause import is_paused
from runner.guard.policy import Concern

_MOST_APPROVALS = 3


class Dismiss(Protocol):
    def __call__(self, frame: Frame, sparing: Element | None = None) -> bool: ...


@dataclass(frozen=True, slots=True)
class _Sighting:
    aim: Aim
    concern: Concern | None
    # The elements involved. An approval holds for these only.
    identity: object


@dataclass(frozen=True, slots=True)
class Readying:
    frame: Frame
    request: Request
    driver: Driver | None
    sender: Sender
    proof: Proof
    dismiss: Dismiss

    def aim(self) -> Aim:
        """Whatever takes time, a pause, a question or a picture, is followed by a fresh look."""
        frame, request = self.frame, self.request
        approved: list[object] = []
        pictured = self.driver is None
        while True:
            self._give_way()
            seen = self._find()
            if seen is None or is_paused():
                continue
            if seen.concern and seen.identity not in approved[-1:]:
                self._ask(seen.aim, seen.concern, len(approved))
                approved.append(seen.identity)
            elif not pictured and is_pictured(frame, request, seen.aim):
                keep_screen(frame, "before", seen.aim.action.element)
                pictured = True
            else:
                return seen.aim

    def _give_way(self) -> None:
        # A banner is clicked while another action awaits its proof, which a pause must not spoil.
        if not self.frame.patient and is_paused():
            raise NotReady("a person has paused all runs")
        yielding.wait_while_paused(self.frame.run, self.frame.step, self.request.verb)

    def _ask(self, aim: Aim, concern: Concern, asked: int) -> None:
        frame, verb = self.frame, aim.action.verb
        if asked == _MOST_APPROVALS:
            changing = Concern("changed", "its target was another element after each approval")
            raise yielding.refused(frame.run, frame.step, verb, changing)
        guarding.get_approval(frame, summary_of(self.request, aim), verb, concern)

    def _find(self) -> _Sighting | None:
        """None if a person has paused meanwhile."""
        frame = self.frame
        deadline = frame.deadline() if frame.patient else Deadline.after(0)
        for look in looks(self.driver, deadline, self.proof.tick):
            try:
                return self._look(look)
            except NotReady as error:
                last = error
            if is_paused():
                return None
        raise timed_out(frame, last, deadline) if frame.patient else last

    def _look(self, look: Deadline) -> _Sighting:
        frame, request, driver = self.frame, self.request, self.driver
        aim = self._aim_past_banners(look)
        self._learn_password(aim.action, look)
        if request.verb == "open":
            # Ahead of the driver's own objections, which would be plain failures.
            guarding.refuse_straying(frame, request, aim, look)
        if driver and frame.live_app.spec.kind == "desktop":
            yielding.refuse_if_locked(frame.run, frame.step, request.verb)
        try:
            self.sender.prepare(aim.action, look)
        except NotAllowed as error:
            unlisted = Concern("apps", error.message)
            raise yielding.refused(frame.run, frame.step, "run", unlisted, *error.hints) from None
        self.proof.look_before_sending(look)
        is_marked = frame.run.hosts.seat.watched or is_pictured(frame, request, aim)
        if aim.action.element and driver and is_marked:
            # Preparing may have scrolled, and the mark shows where the element is now.
            aim = _same_aim(aim, take_aim(request, driver, look))
        if driver and frame.live_app.opened_as:
            frame.run.hosts.seat.show(aim.action, frame.live_app.opened_as)
        return _Sighting(aim, *guarding.concern_about(frame, request, aim, look))

    def _aim_past_banners(self, look: Deadline) -> Aim:
        request, driver = self.request, self.driver
        if driver is None or not request.candidates:
            return take_aim(request, driver, look)
        try:
            aim = take_aim(request, driver, look)
        except NotReady:
            if not self.dismiss(self.frame):
                raise
        else:
            if not self.dismiss(self.frame, sparing=aim.action.element):
                return aim
        return take_aim(request, driver, look)

    def _learn_password(self, action: Action, look: Deadline) -> None:
        if self.driver is None or action.verb not in ("fill", "type"):
            return
        if action.element and action.element.role != "window":
            into_password = action.element.password
        else:
            fields = self.driver.find(Target(role="textbox"), look, limit=200).elements
            into_password = any(field.focused and field.password for field in fields)
        if into_password:
            self.frame.run.learn_password(action.text)


def is_pictured(frame: Frame, request: Request, aim: Aim) -> bool:
    screens = frame.run.options.screens
    is_key = request.commit or guarding.chooser(frame, request, aim) == "model"
    return screens == "all" or (screens == "key" and is_key)


def _same_aim(prepared: Aim, fresh: Aim) -> Aim:
    before, now = prepared.action.element, fresh.action.element
    if not before or not now or (before.handle, before.name) != (now.handle, now.name):
        raise NotReady(f"{before} keeps being replaced")
    return fresh
