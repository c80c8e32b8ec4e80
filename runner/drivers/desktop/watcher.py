"""A person at work in a Linux app. Their input is held for as long as a look at the app takes."""

import math
import queue
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace

from runner import clock
from runner.clock import Deadline
from runner.display.x11.gate import LONGEST_HOLD_SECONDS, Gate, Held
from runner.drivers import watching as w
from runner.drivers.desktop.boxes import contains
from runner.drivers.desktop.overhearing import Overheard, innermost_at
from runner.drivers.desktop.program import Program, content_box
from runner.drivers.desktop.stage import BARE
from runner.drivers.elements import Element, Snapshot
from runner.drivers.keys import Chord
from runner.drivers.port import AppGone, Driver, NoAnswer, NotReady

_MOST_NODES = 1500
_MOMENT_SECONDS = 0.05
# A look in the middle of a word would hold up its next key.
_TYPING_PAUSE_SECONDS = 0.4
_DOUBLE_MILLISECONDS, _DOUBLE_PIXELS = 400, 5
# On these, a click means its place.
_SURFACES = ("window", "dialog", "group", "table", "generic")


class DesktopWatcher:
    def __init__(self, driver: Driver, program: Program, env: Mapping[str, str]) -> None:
        self._driver, self._program = driver, program
        self._screen = Snapshot(())
        self._stale = True
        self._rest = Deadline.after(0)
        self._last: Held | None = None
        # The input before, if the next may be part of it.
        self._previous: w.Clicked | w.Pressed | None = None
        self._passwords: dict[str, str] = {}
        # A window whose frame was clicked, and the screen at that time.
        self._closing: w.Closed | None = None
        with ExitStack() as stack:
            self._overheard = Overheard(env)
            stack.callback(self._overheard.close)
            self._gate = Gate(env, program.owns)
            stack.callback(self._gate.close)
            self._opened = stack.pop_all()

    def events(self) -> Iterator[w.Event]:
        while not self._gate.refused.empty():
            yield w.Missed(f'input to "{self._gate.refused.get()}", which another program claims')
        try:
            held = self._gate.waiting.get(timeout=_MOMENT_SECONDS)
        except queue.Empty:
            yield from self._idle()
            return
        if isinstance(held, Exception):
            raise held
        try:
            yield from self._overheard.events(before=held.input.time)
            yield from self._take(held)
        except (NoAnswer, NotReady):
            self._stale = True
            yield w.Missed(f"a {'click' if held.input.button else 'key'} while the app was busy")
        finally:
            held.release()
            self._last = held

    def last_events(self) -> Iterator[w.Event]:
        while not self._gate.waiting.empty():
            yield from self.events()
        self._gate.close()
        with suppress(NoAnswer, NotReady):
            yield from self._look()

    def close(self) -> None:
        self._opened.close()

    def _idle(self) -> Iterator[w.Event]:
        program = self._program
        try:
            if program.child and not program.child.alive():
                raise program.gone()
            yield from self._overheard.events()
            if not self._rest.passed:
                return
            changed = program.bus and program.link.ask(
                "wait", _patience(), app=program.bus, seconds=0
            )
            if changed or self._stale or self._closing:
                yield from self._look()
        except (NoAnswer, NotReady):
            self._stale = True
        except AppGone:
            yield from self._overheard.events()
            raise

    def _look(self) -> Iterator[w.Event]:
        """Once the app has read all the input so far."""
        deadline, started = _patience(), clock.now()
        if self._last:
            self._program.x.windows.ping(self._last.window, deadline)
        screen = self._driver.snapshot(None, deadline, limit=_MOST_NODES)
        # It is rows that are left out, and what tells of a change is elsewhere.
        self._screen, self._stale = replace(screen, cut=None), False
        # An app that never rests keeps half of its time.
        self._rest = Deadline.after(clock.now() - started)
        if isinstance(self._previous, w.Pressed):
            fields = self._previous.focus, _focus(self._screen)
            if len({each and each.handle for each in fields}) > 1:
                self._previous = None
        yield from self._overheard.see(self._screen)
        if self._closing and _tops(self._screen) != _tops(self._closing.screen):
            if self._screen.roots:
                yield self._closing
            self._closing = None
        yield w.Seen(self._screen)

    def _take(self, held: Held) -> Iterator[w.Event]:
        given, before = held.input, self._previous
        self._previous = None
        chord = Chord(given.key or w.UNKNOWN_KEY, given.modifiers)
        self._stale = True
        if isinstance(before, w.Clicked) and self._last and _is_double(self._last, held):
            self._previous = before
            yield from (before, w.ClickedAgain())
        elif isinstance(before, w.Pressed) and given.key is not None and _goes_on(before, chord):
            held.release()
            yield from self._typed(replace(before, screen=self._screen, chord=chord))
        else:
            yield from self._look()
            self._closing, self._stale, self._rest = None, True, Deadline.after(0)
            yield from self._click(held) if given.button else self._key(held, chord)

    def _click(self, held: Held) -> Iterator[w.Event]:
        given, screen = held.input, self._screen
        window = self._program.x.windows.get(held.window, _patience())
        if window and not contains(content_box(window), *given.point):
            tops = (n.element for n in screen.roots if window.title.startswith(n.element.name))
            if top := max(tops, key=lambda each: len(each.name), default=None):
                self._closing = w.Closed(screen, top)
            return
        element = self._driver.element_at(*given.point, _patience())
        if element is None or held.released.is_set():
            raise NotReady("the click has gone on unseen")
        if element.role == "generic":
            element = innermost_at(screen.walk(), given.point) or element
        click = self._previous = w.Clicked(
            *(screen, element, given.point, given.button or "left", given.modifiers),
            inviting=element.handle.startswith(BARE),
            drawn=element.role in _SURFACES,
        )
        self._overheard.start(given, click)
        held.release()
        yield click

    def _key(self, held: Held, chord: Chord) -> Iterator[w.Event]:
        press = w.Pressed(self._screen, _focus(self._screen), chord)
        self._overheard.start(held.input)
        held.release()
        if _is_field(press.focus) and self._started_line(press, held.window):
            press = replace(press, chord=Chord("Space"))
        if _goes_on(press, press.chord):
            self._overheard.stop()
            yield from self._typed(press)
        else:
            yield press

    def _typed(self, press: w.Pressed) -> Iterator[w.Event]:
        self._previous, self._rest = press, Deadline.after(_TYPING_PAUSE_SECONDS)
        field = press.focus
        if not (field and field.password):
            yield press
            return
        # The app does not tell what such a field holds.
        text = self._passwords.get(field.handle, "")
        text = self._passwords[field.handle] = _after_key(text, press.chord)
        yield w.Edited(press.screen, field, text)

    def _started_line(self, press: w.Pressed, window: int) -> bool:
        """Nothing tells beforehand whether a field takes Enter and Tab as text."""
        field, mark = press.focus, {"Enter": "\n", "Tab": "\t"}.get(press.chord.key)
        if field and mark and field.role == "textbox" and not field.password:
            with suppress(NotReady, NoAnswer, AppGone):
                self._program.x.windows.ping(window, _patience())
                now = self._driver.read(field, "value", _patience()) or ""
                return bool(now.count(mark) > (field.value or "").count(mark))
        return False


def _patience() -> Deadline:
    return Deadline.after(LONGEST_HOLD_SECONDS)


def _is_double(first: Held, second: Held) -> bool:
    one, other = first.input, second.input
    return (
        (first.window, one.button) == (second.window, other.button)
        and other.time - one.time < _DOUBLE_MILLISECONDS
        and math.dist(one.point, other.point) <= _DOUBLE_PIXELS
    )


def _is_field(element: Element | None) -> bool:
    return element is not None and element.editable and not element.terminal


def _goes_on(before: w.Pressed, chord: Chord) -> bool:
    """Whether the key only adds to a text, and so needs no look of its own."""
    if _is_field(before.focus):
        return w.edits_text(before.chord) and w.edits_text(chord)
    return all(len(each.key) == 1 and not each.modifiers for each in (before.chord, chord))


def _after_key(text: str, chord: Chord) -> str:
    if chord.modifiers:
        return ""
    if chord.key == "Backspace":
        return text[:-1]
    return text + (" " if chord.key == "Space" else chord.key if len(chord.key) == 1 else "")


def _focus(screen: Snapshot) -> Element | None:
    inside = (node.element for node, above in screen.walk() if above and node.element.focused)
    return max(reversed(list(inside)), key=lambda element: element.editable, default=None)


def _tops(screen: Snapshot) -> set[str]:
    return {node.element.handle for node in screen.roots}
