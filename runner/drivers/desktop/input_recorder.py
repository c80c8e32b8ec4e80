"""A person at work in a Linux app.

The app is looked at after each change, and input is matched with the last look before it. Input
is never held back for a look: an X server that is made to queue it misplaces clicks and loses keys.
"""

from collections import deque
from collections.abc import Iterator, Mapping

from runner.display.x11.input_monitor import InputMonitor
from runner.display.x11.inputs import InputEvent
from runner.drivers import input_events
from runner.drivers.desktop.app_observer import AppObserver, answer_deadline
from runner.drivers.desktop.app_process import AppProcess
from runner.drivers.desktop.input_interpreter import InputInterpreter
from runner.drivers.desktop.recorded_choices import implied_edit
from runner.drivers.desktop.typing_tracker import TypingTracker
from runner.drivers.driver import AppGone, Driver, NoAnswer, NotReady

_MOMENT_SECONDS = 0.03


class DesktopInputRecorder:
    def __init__(self, driver: Driver, process: AppProcess, env: Mapping[str, str]) -> None:
        self._process = process
        self._monitor = InputMonitor(
            env, (window.id for window in process.windows(answer_deadline()))
        )
        self._observer = AppObserver(driver, process, self._monitor)
        self._typing = TypingTracker(self._observer.read, lambda: self._observer.has_tree)
        self._interpreter = InputInterpreter(self._observer, self._typing, self._is_quiet)
        self._inputs: deque[InputEvent] = deque()
        self._stale = True
        self._first = list(self._noting_values(self._step(looking=True)))

    def events(self) -> Iterator[input_events.Event]:
        first, self._first = self._first, []
        yield from first
        self._inputs += self._monitor.heard(
            0 if self._stale and self._interpreter.typing_pause.passed else _MOMENT_SECONDS
        )
        yield from self._noting_values(self._step(looking=False))

    def last_events(self) -> Iterator[input_events.Event]:
        self._hear_all()
        yield from self._noting_values(self._step(looking=True))
        yield from self._noting_values(self._last_input())

    def close(self) -> None:
        self._monitor.close()

    def _noting_values(self, events: Iterator[input_events.Event]) -> Iterator[input_events.Event]:
        for event in events:
            if isinstance(event, input_events.Edited) and not event.field.password:
                self._observer.note_value(event.field)
            yield event
            if isinstance(event, input_events.Pressed):
                yield from implied_edit(event)

    def _step(self, *, looking: bool) -> Iterator[input_events.Event]:
        typing = self._typing
        try:
            yield from self._take_all()
            if typing.is_sure:
                yield from typing.settle(
                    self._observer.earlier, self._observer.later, self._is_quiet
                )
            if looking or (not self._inputs and self._needs_look()):
                yield from self._look()
        except (NoAnswer, NotReady):
            self._stale = True
        except AppGone:
            self._monitor.catch_up()
            self._inputs += self._monitor.heard(_MOMENT_SECONDS)
            # To close the last window is to end the recording.
            while self._inputs and self._inputs[-1].kind in ("close", "move"):
                self._inputs.pop()
            yield from self._last_input()
            raise

    def _last_input(self) -> Iterator[input_events.Event]:
        """No look will follow."""
        yield from self._take_all()
        self._interpreter.place_keys()
        yield from self._typing.leave(self._observer.earlier, self._observer.later)

    def _needs_look(self) -> bool:
        process = self._process
        if process.child and not process.child.alive():
            raise process.gone()
        if process.bus and process.bridge.ask(
            "wait", answer_deadline(), app=process.bus, seconds=0
        ):
            self._stale = True
        return self._stale and (self._interpreter.typing_pause.passed or not self._typing.is_sure)

    def _look(self) -> Iterator[input_events.Event]:
        typing = self._typing
        snapshot = self._observer.capture(self._interpreter.last_clicked)
        self._stale, is_quiet = False, self._is_quiet()
        is_calm = all(
            self._interpreter.is_typing(each) or each.kind == "release" for each in self._inputs
        )
        if is_calm:
            typing.see(snapshot)
        yield from self._take_all()
        if is_calm:
            yield from typing.settle(self._observer.earlier, snapshot, self._is_quiet)
        if is_quiet and not typing.keys:
            typing.remember(snapshot)
        self._observer.earlier = self._observer.later
        if is_calm:
            # What passed for typing during the look may have been a choice in a list.
            self._observer.earlier_is_outdated = self._observer.later_is_outdated
        # A look that input has overtaken may show half of its effect.
        if is_quiet or (is_calm and not typing.field):
            yield input_events.ScreenChanged(self._observer.later.screen)
        else:
            self._stale = True

    def _take_all(self) -> Iterator[input_events.Event]:
        while self._inputs:
            self._stale = True
            yield from self._interpreter.interpret(self._inputs.popleft())

    def _is_quiet(self) -> bool:
        self._hear_all()
        return all(event.kind in ("move", "wheel") for event in self._inputs)

    def _hear_all(self) -> None:
        self._monitor.catch_up()
        self._inputs += self._monitor.heard()
