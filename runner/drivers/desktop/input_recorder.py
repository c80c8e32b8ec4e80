"""A person at work in a Linux app.

The app is looked at after each change, and input is matched with the last look before it. Input
is never held back for a look: an X server that is made to queue it misplaces clicks and loses keys.
"""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from runner.base.clock import Deadline
from runner.display.x11 import TopLevel
from runner.display.x11.input_monitor import InputMonitor
from runner.display.x11.inputs import InputEvent
from runner.drivers import input_events as w
from runner.drivers.desktop.actionability import BARE
from runner.drivers.desktop.app_process import AppProcess
from runner.drivers.desktop.boxes import contains
from runner.drivers.desktop.click_snapshot import ClickSnapshot, under
from runner.drivers.desktop.typing_tracker import TypingTracker
from runner.drivers.driver import AppGone, Driver, NoAnswer, NotReady
from runner.ui.elements import Box, Element, Snapshot
from runner.ui.keys import Chord
from runner.ui.roles import CONTROLS, FIELDS

_MOST_NODES = 1500
_PATIENCE = 10
_MOMENT_SECONDS = 0.03
# While a person types, their field is read and no time is spent on the rest.
_TYPING_PAUSE_SECONDS = 0.3
_DOUBLE_MILLISECONDS, _DOUBLE_PIXELS, _DRAG_PIXELS = 400, 5, 12
_LARGEST_ICON = 64
# On these, a click means its place.
_SURFACES = ("window", "dialog", "group", "table")
_DRAGGABLE = ("cell", "img", "option", "row", "tab", "treeitem")


class DesktopInputRecorder:
    def __init__(self, driver: Driver, program: AppProcess, env: Mapping[str, str]) -> None:
        self._driver, self._program = driver, program
        self._typist = TypingTracker(self._read)
        self._inputs: deque[InputEvent] = deque()
        # The last look before the waiting inputs, and the one during which they came.
        self._sight = self._later = ClickSnapshot(Snapshot(()), {})
        self._stale = True
        # Since that look, something was done that may have changed what is where.
        self._unsettled = False
        # The same, of the later look.
        self._behind = False
        self._pause = Deadline.after(0)
        self._last = InputEvent("move")
        self._keyed: int | None = None
        self._click: tuple[InputEvent, w.Clicked] | None = None
        self._tap = InputMonitor(env, (window.id for window in program.windows(_patience())))
        self._first = list(self._step(looking=True))

    def events(self) -> Iterator[w.Event]:
        first, self._first = self._first, []
        yield from first
        self._inputs += self._tap.heard(
            0 if self._stale and self._pause.passed else _MOMENT_SECONDS
        )
        yield from self._step(looking=False)

    def last_events(self) -> Iterator[w.Event]:
        self._inputs += self._tap.heard()
        yield from self._step(looking=True)

    def close(self) -> None:
        self._tap.close()

    def _step(self, *, looking: bool) -> Iterator[w.Event]:
        typist = self._typist
        try:
            yield from self._take_all()
            if typist.is_sure:
                yield from typist.settle(self._sight, self._later, self._is_quiet)
            if looking or (not self._inputs and self._needs_look()):
                yield from self._look()
        except (NoAnswer, NotReady):
            self._stale = True
        except AppGone:
            self._inputs += self._tap.heard(_MOMENT_SECONDS)
            # To close the last window is to end the recording.
            self._inputs = deque(given for given in self._inputs if given.kind != "close")
            yield from self._take_all()
            yield from typist.settle(self._sight, self._later)
            raise

    def _needs_look(self) -> bool:
        program = self._program
        if program.child and not program.child.alive():
            raise program.gone()
        if program.bus and program.link.ask("wait", _patience(), app=program.bus, seconds=0):
            self._stale = True
        return self._stale and (self._pause.passed or not self._typist.is_sure)

    def _look(self) -> Iterator[w.Event]:
        typist = self._typist
        sight = self._capture()
        self._stale, is_quiet = False, self._is_quiet()
        is_calm = all(self._is_typing(each) or each.kind == "release" for each in self._inputs)
        if is_calm:
            typist.see(sight)
        yield from self._take_all()
        if is_calm:
            yield from typist.settle(self._sight, sight, self._is_quiet)
        if is_quiet and not typist.keys:
            typist.remember(sight)
        self._sight, self._unsettled = self._later, self._unsettled and not is_calm
        # A look that input has overtaken may show half of its effect.
        if is_quiet or (is_calm and not typist.field):
            yield w.ScreenChanged(sight.screen)
        else:
            self._stale = True

    def _capture(self) -> ClickSnapshot:
        driver, deadline = self._driver, _patience()
        self._catch_up()
        windows = {each.id: each for each in self._program.windows(deadline, popups=True)}
        self._tap.include(windows)
        bar = self._click and self._later.menu_bar_of(self._click[1].element)
        if bar and any(each.popup for each in windows.values()):
            # A menu is open only briefly, and nothing else changes meanwhile.
            screen = self._later.screen_with(driver.snapshot(bar, deadline, limit=_MOST_NODES))
        else:
            # It is rows that are left out, and what tells of a change is elsewhere.
            screen = replace(driver.snapshot(None, deadline, limit=_MOST_NODES), cut=None)
        # One may have been mapped while the tree was read.
        windows |= {each.id: each for each in self._program.windows(deadline, popups=True)}
        self._later, self._behind = ClickSnapshot(screen, windows), False
        return self._later

    def _take_all(self) -> Iterator[w.Event]:
        while self._inputs:
            given = self._inputs.popleft()
            self._stale = True
            if given.kind == "move":
                continue
            if given.kind == "key" and given.window != self._keyed:
                # A window may have come up by itself, and taken the keyboard.
                yield from self._typist.settle(self._sight, self._later)
                self._typist.is_sure &= self._keyed is None
                self._keyed = given.window
            if self._is_typing(given):
                self._typist.keys.append(_chord(given))
                self._pause = Deadline.after(_TYPING_PAUSE_SECONDS)
            elif given.kind == "release":
                yield from self._released(given)
            elif given.kind == "key" and self._is_for_field(given):
                self._typist.keys.append(_chord(given))
            else:
                yield from self._typist.settle(self._sight, self._later)
                self._pause = Deadline.after(0)
                take = {"key": self._key, "press": self._pressed, "close": self._closed}[given.kind]
                yield from take(given)
            self._last = given

    def _is_typing(self, given: InputEvent) -> bool:
        if given.kind != "key":
            return given.kind == "move"
        chord = _chord(given)
        if self._typist.field or not self._typist.is_sure:
            return w.edits_text(chord) and (chord.key != "Space" or bool(self._typist.field))
        return len(chord.key) == 1 and not chord.modifiers

    def _is_for_field(self, given: InputEvent) -> bool:
        """Nothing tells beforehand whether a field takes Enter or Tab as text."""
        field, mark = self._typist.field, {"Enter": "\n", "Tab": "\t"}.get(given.name)
        if not (field and mark and field.role == "textbox" and not field.password):
            return False
        return not given.modifiers and mark in (self._read(field) or "")

    def _key(self, given: InputEvent) -> Iterator[w.Event]:
        typist, chord = self._typist, _chord(given)
        focus, sight = typist.focus, self._sight
        walked = self._last.kind == "key" and self._last.name in ("ArrowUp", "ArrowDown")
        chooses = walked and typist.field and typist.field.role != "spinbutton"
        dismisses = typist.field and sight.shows_list
        if {"Enter": chooses, "Escape": dismisses}.get(chord.key):
            # It is for the list of suggestions.
            return
        if sight.shows_list and self._click and self._click[1].element.role == "combobox":
            focus = self._click[1].element
        yield w.Pressed(sight.screen, None if sight.shows_menu else focus, chord)
        if chord.key == "Tab" and set(chord.modifiers) <= {"Shift"}:
            typist.tab(sight, back=bool(chord.modifiers))
        else:
            typist.move(focus)
            self._unsettled = self._behind = True

    def _pressed(self, given: InputEvent) -> Iterator[w.Event]:
        if self._click and self._last.kind == "release" and _is_double(self._click[0], given):
            click = self._click[1]
            self._click = given, click
            yield from (click, w.ClickedAgain())
            return
        if self._unsettled and self._behind:
            with suppress(NoAnswer, NotReady, AppGone):
                self._capture()
        sight, element = self._likeliest(given)
        if element is None:
            yield from self._aimless(given)
            self._typist.move(self._typist.focus)
            return
        # Screens are reported in the order in which they were seen.
        self._sight = sight
        yield from self._choice_made()
        chooses = element.role in ("cell", "row")
        click = w.Clicked(
            *(sight.screen, element, given.point, given.name, given.modifiers),
            inviting=chooses or element.handle.startswith(BARE) or _is_canvas(element),
            drawn=element.role in _SURFACES or _is_canvas(element),
        )
        self._click = given, click
        if element.role not in FIELDS:
            self._unsettled = self._behind = True
        self._typist.move(element, clicked=True)
        yield click

    def _choice_made(self) -> Iterator[w.Event]:
        """No look may have come between a choice in a field's list and the next click."""
        field = self._click[1].element if self._click else None
        if field and field.role in ("combobox", "slider") and not field.editable:
            now = self._read(field)
            if now and now != field.value:
                yield w.Edited(self._sight.screen, replace(field, value=now))

    def _likeliest(self, given: InputEvent) -> tuple[ClickSnapshot, Element | None]:
        """The earlier look, unless it is out of date and the later one shows something else."""
        old = self._aim(self._sight, given)
        if self._later is self._sight or (old and not self._unsettled):
            return self._sight, old
        new = self._aim(self._later, given)
        if old and (not new or new.handle == old.handle or new.role not in CONTROLS):
            return self._sight, old
        return self._later, new

    def _aim(self, sight: ClickSnapshot, given: InputEvent) -> Element | None:
        """None if that look does not show what was clicked, or the click only closed a pop-up."""
        if sight.shows_menu and (item := sight.menu_item_at(given.point)):
            return item
        if sight.shows_menu and not self._unsettled:
            return None
        window = sight.windows.get(given.window)
        if window is None and not self._program.bus:
            # Older toolkits give each widget an X window of its own.
            around = [each for each in sight.windows.values() if _covers(each, given)]
            window = around[-1] if around else None
        top = window and not window.popup and sight.top_of(window)
        if not top or (sight.shows_list and self._typist.is_sure and not self._pause.remaining):
            return None
        first, *others = hits = under(top, given.point)
        if others or first.role in ("table", "listbox", "tree"):
            # Only the app knows which lies on top, and the rows that a look leaves out.
            with suppress(NoAnswer, NotReady, AppGone):
                live = self._driver.element_at(*given.point, _patience())
                if live and (not others or live.handle in [each.handle for each in hits]):
                    return sight.get(live) or live
        return first

    def _aimless(self, given: InputEvent) -> Iterator[w.Event]:
        sight = self._sight
        windows = sight.windows | self._later.windows
        in_popup = any(each.popup and _covers(each, given) for each in sight.windows.values())
        window = windows.get(given.window)
        if sight.shows_menu and not self._unsettled:
            if not in_popup:
                yield w.Pressed(sight.screen, None, Chord("Escape"))
        elif (not window or window.popup) and getattr(self._typist.focus, "role", "") not in FIELDS:
            # In a field's own pop-up, it is the field's value that tells.
            yield w.UnrecordableInput(
                "a click on something that had closed before it could be read", True
            )

    def _released(self, given: InputEvent) -> Iterator[w.Event]:
        if not self._click or self._last is not self._click[0]:
            return
        click, sight = self._click[1], self._sight
        if math.dist(click.point, given.point) < _DRAG_PIXELS:
            return
        goal = self._aim(sight, given)
        if goal is None or goal.handle == click.element.handle:
            return
        if sight.shows_menu:
            yield w.Clicked(sight.screen, goal, given.point)
        elif click.element.role in _DRAGGABLE:
            yield w.Dragged(goal)

    def _closed(self, given: InputEvent) -> Iterator[w.Event]:
        for sight in (self._sight, self._later):
            window = sight.windows.get(given.window)
            if window and (top := sight.top_of(window)):
                self._sight = sight
                yield w.Closed(sight.screen, top.element)
                break
        else:
            yield w.UnrecordableInput(
                "a window that was closed before it could be read", leaves_gap=True
            )
        self._typist.move(None)
        self._unsettled = self._behind = True

    def _is_quiet(self) -> bool:
        self._inputs += self._tap.heard()
        return all(given.kind == "move" for given in self._inputs)

    def _catch_up(self) -> None:
        """Wait until the app has read all input so far."""
        x, deadline = self._program.x, _patience()
        if shown := [each.id for each in self._sight.windows.values() if not each.popup]:
            x.windows.ping(next((i for i in shown if x.windows.can_ping(i, deadline)), 0), deadline)

    def _read(self, field: Element) -> str | None:
        with suppress(NoAnswer, NotReady, AppGone):
            self._catch_up()
            return self._program.ask("contents", _patience(), handle=field.handle)["value"] or ""
        return None


def _patience() -> Deadline:
    return Deadline.after(_PATIENCE)


def _chord(given: InputEvent) -> Chord:
    return Chord(given.name or w.UNKNOWN_KEY, given.modifiers)


def _covers(window: TopLevel, given: InputEvent) -> bool:
    return contains(Box(*window.box), *given.point)


def _is_canvas(element: Element) -> bool:
    return element.role == "img" and bool(element.box and min(element.box[2:]) > _LARGEST_ICON)


def _is_double(first: InputEvent, second: InputEvent) -> bool:
    return (
        (first.window, first.name) == (second.window, second.name)
        and second.time - first.time < _DOUBLE_MILLISECONDS
        and math.dist(first.point, second.point) <= _DOUBLE_PIXELS
    )
