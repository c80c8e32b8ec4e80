"""Turns each key and click into what it meant in the app, going by the snapshots around it."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from runner.base.clock import Deadline
from runner.display.x11 import TopLevel
from runner.display.x11.inputs import InputEvent
from runner.drivers import input_events
from runner.drivers.desktop.actionability import BARE
from runner.drivers.desktop.app_observer import AppObserver
from runner.drivers.desktop.boxes import contains
from runner.drivers.desktop.calc.addresses import is_cell
from runner.drivers.desktop.click_snapshot import ClickSnapshot, under
from runner.drivers.desktop.recorded_choices import is_choice, report_choice, report_turn
from runner.drivers.desktop.typing_tracker import LOST_CHOICE, TypingTracker
from runner.drivers.driver import AppGone, NoAnswer, NotReady
from runner.ui.elements import Box, Element
from runner.ui.keys import Chord
from runner.ui.roles import CONTROLS, FIELDS

# While a person types, their field is read and no time is spent on the rest.
_TYPING_PAUSE_SECONDS = 0.3
_DOUBLE_MILLISECONDS, _DOUBLE_PIXELS, DRAG_PIXELS = 400, 5, 12
_LARGEST_ICON = 64
# On these, a click means its place.
_CLICKED_BY_POSITION = (
    *("window", "dialog", "group", "table", "tablist"),
    *("document", "paragraph", "heading"),
)
# The wheel sets these, and scrolls anything else.
_TURNED = ("combobox", "slider", "spinbutton")


class InputInterpreter:
    def __init__(
        self, observer: AppObserver, typing: TypingTracker, is_quiet: Callable[[], bool]
    ) -> None:
        """`is_quiet` tells that no key or click is waiting to be interpreted."""
        self._observer, self._typing, self._is_quiet = observer, typing, is_quiet
        self.typing_pause = Deadline.after(0)
        self._last = InputEvent("move")
        self._keyboard_window: int | None = None
        # Keys in another window are no surprise at the start, or after a click on a field,
        # unless a window has come since.
        self._expects_window = True
        # A window has come or gone while the person typed, as a list of suggestions does.
        self._saw_window = False
        self._click: tuple[InputEvent, input_events.Clicked] | None = None
        self._press_in_list: InputEvent | None = None
        # The last release of a button that may have chosen something, and the field.
        self._mouse_choice: tuple[InputEvent, Element] | None = None

    @property
    def last_clicked(self) -> Element | None:
        return self._click[1].element if self._click else None

    def interpret(self, event: InputEvent) -> Iterator[input_events.Event]:
        if event.kind == "move":
            self._saw_window |= self._last.kind == "key"
            self._expects_window = False
            return
        if event.kind == "wheel":
            yield from self._turned(event)
            return
        if event.kind == "key" and event.window != self._keyboard_window:
            yield from self._typing.settle(self._observer.earlier, self._observer.later)
            if not self._expects_window:
                # A window may have come up by itself, and taken the keyboard.
                self._typing.doubt_focus(click_too=self._last.kind != "key")
            self._keyboard_window = event.window
        self._expects_window &= event.kind == "release"
        if self.is_typing(event):
            self._typing.keys.append(chord_of(event))
            self.typing_pause = Deadline.after(_TYPING_PAUSE_SECONDS)
            if self._typing.focus and is_choice(self._typing.focus):
                self._observer.expect_change()
        elif event.kind == "release":
            yield from self._released(event)
        elif event.kind == "key" and self._is_for_field(event):
            self._typing.keys.append(chord_of(event))
        else:
            self.place_keys()
            yield from self._typing.leave(self._observer.earlier, self._observer.later)
            self.typing_pause = Deadline.after(0)
            takers = {"key": self._key, "press": self._pressed, "close": self._closed}
            yield from takers.get(event.kind, _missed)(event)
            self._saw_window = False
        self._last = event

    def place_keys(self) -> None:
        """Keys of unknown destination may be a password, unless the looks around them show none."""
        typing, observer = self._typing, self._observer
        if not typing.keys or typing.is_sure or typing.field or not observer.has_tree:
            return
        if observer.later_is_outdated:
            with suppress(NoAnswer, NotReady, AppGone):
                observer.capture(self.last_clicked)
        later = observer.later
        is_seen = not observer.later_is_outdated and observer.shows(self._keyboard_window or 0)
        may_be_secret = observer.earlier.shows_password or later.shows_password
        is_outside = later.focus is None or (later.shows_list and not later.focus.editable)
        if is_seen and is_outside and not may_be_secret:
            typing.note_outside_tree()

    def is_typing(self, event: InputEvent) -> bool:
        if event.kind != "key":
            return event.kind in ("move", "wheel")
        chord = chord_of(event)
        if chord == Chord("Backspace") and self._typing.is_in_empty_field:
            # It may remove the chip before the field.
            return False
        if self._typing.field or not self._typing.is_sure:
            return input_events.edits_text(chord) and (
                chord.key != "Space" or bool(self._typing.field)
            )
        return len(chord.key) == 1 and not chord.modifiers

    def _is_for_field(self, event: InputEvent) -> bool:
        """Nothing tells beforehand whether a field takes Enter or Tab as text."""
        field, mark = self._typing.field, {"Enter": "\n", "Tab": "\t"}.get(event.name)
        if not (field and mark and field.role == "textbox" and not field.password):
            return False
        return not event.modifiers and mark in (self._observer.read(field) or "")

    def _key(self, event: InputEvent) -> Iterator[input_events.Event]:
        typing, chord = self._typing, chord_of(event)
        focus, snapshot = typing.focus, self._observer.earlier
        walked = self._last.kind == "key" and self._last.name in ("ArrowUp", "ArrowDown")
        had_list = snapshot.shows_list or self._saw_window
        chooses = walked and had_list and typing.field and typing.field.role != "spinbutton"
        dismisses = typing.field and snapshot.shows_list
        if {"Enter": chooses, "Escape": dismisses}.get(chord.key):
            # It is for the list of suggestions.
            return
        if snapshot.shows_list and self._click and self._click[1].element.role == "combobox":
            focus = self._click[1].element
        elif focus and typing.is_in_empty_field:
            focus = replace(focus, value="")
        if chosen := self._unseen_mouse_choice():
            # The look still shows the list, which the choice has closed.
            had_list = False
            yield from report_choice(self._observer, chosen, is_unseen=True)
        elif self._was_edited_by_key() and not had_list and not input_events.edits_text(chord):
            yield from self._choice_by_key(focus)
        receiver = None if snapshot.shows_menu else focus
        yield input_events.Pressed(snapshot.screen, receiver, chord, in_list=had_list)
        if chord.key == "Tab" and set(chord.modifiers) <= {"Shift"}:
            typing.tab(snapshot, back=bool(chord.modifiers))
        else:
            typing.move(focus)
            self._observer.expect_change()

    def _pressed(self, event: InputEvent) -> Iterator[input_events.Event]:
        if self._click and self._last.kind == "release" and is_double(self._click[0], event):
            click = self._click[1]
            self._click = event, click
            yield from (click, input_events.ClickedAgain())
            return
        if self._observer.earlier_is_outdated and self._observer.later_is_outdated:
            with suppress(NoAnswer, NotReady, AppGone):
                self._observer.capture(self.last_clicked)
        snapshot, element = self._likeliest_target(event)
        if element is None:
            yield from self._click_without_target(event)
            self._typing.move(self._typing.focus)
            return
        # Screens are reported in the order in which they were seen.
        self._observer.earlier = snapshot
        if self._was_edited_by_key():
            yield from self._choice_by_key(self._typing.focus)
        elif chosen := self._unseen_mouse_choice():
            yield from report_choice(self._observer, chosen, is_unseen=True)
        else:
            yield from report_choice(self._observer, self.last_clicked, is_unseen=False)
        chooses = element.role in ("cell", "row")
        click = input_events.Clicked(
            *(snapshot.screen, element, event.point, event.name, event.modifiers),
            inviting=chooses or element.handle.startswith(BARE) or _is_canvas(element),
            drawn=_is_drawn(element),
        )
        self._click = event, click
        self._expects_window = element.role in FIELDS or self._keyboard_window is None
        if element.role not in FIELDS:
            self._observer.expect_change()
        self._typing.move(element, clicked=True)
        yield click

    def _was_edited_by_key(self) -> bool:
        return self._last.kind == "key" and input_events.edits_text(chord_of(self._last))

    def _unseen_mouse_choice(self) -> Element | None:
        """The field in which the last input chose, if no look has shown the result."""
        release, field = self._mouse_choice or (None, None)
        return field if release is self._last and self._observer.earlier_is_outdated else None

    def _choice_by_key(self, field: Element | None) -> Iterator[input_events.Event]:
        # Once a look has shown the choice, a later reading could only show a reset of the form.
        if self._observer.earlier_is_outdated:
            yield from report_choice(self._observer, field, is_unseen=True)

    def _likeliest_target(self, event: InputEvent) -> tuple[ClickSnapshot, Element | None]:
        """The earlier look, unless it is out of date and the later one shows something else."""
        old = self._target_in(self._observer.earlier, event)
        if self._observer.later is self._observer.earlier or (
            old and not self._observer.earlier_is_outdated
        ):
            return self._observer.earlier, old
        new = self._target_in(self._observer.later, event)
        if old and (not new or new.handle == old.handle or new.role not in CONTROLS):
            return self._observer.earlier, old
        return self._observer.later, new

    def _target_in(self, snapshot: ClickSnapshot, event: InputEvent) -> Element | None:
        """None if that look does not show what was clicked, or the click only closed a pop-up."""
        if snapshot.shows_menu and (item := snapshot.menu_item_at(event.point)):
            return item
        if snapshot.shows_menu and not self._observer.earlier_is_outdated:
            return None
        window = snapshot.windows.get(event.window)
        if window is None and not self._observer.has_tree:
            # Older toolkits give each widget an X window of its own.
            around = [each for each in snapshot.windows.values() if _covers(each, event)]
            window = around[-1] if around else None
        top = window and not window.popup and snapshot.top_of(window)
        if not top or (
            snapshot.shows_list and self._typing.is_sure and not self.typing_pause.remaining
        ):
            return None
        first, *others = hits = under(top, event.point)
        if others or first.role in ("table", "listbox", "tree", "tablist"):
            # Only the app knows which lies on top, and the rows that a look leaves out.
            live = self._observer.element_at(*event.point)
            if live and (not others or live.handle in [each.handle for each in hits]):
                return snapshot.get(live) or live
        elif first.role == "document":
            # While Calc changes sheets, a look finds none in its document.
            live = self._observer.element_at(*event.point)
            if live and is_cell(live.handle):
                return live
        return first

    def _click_without_target(self, event: InputEvent) -> Iterator[input_events.Event]:
        snapshot = self._observer.earlier
        windows = snapshot.windows | self._observer.later.windows
        in_popup = any(each.popup and _covers(each, event) for each in snapshot.windows.values())
        window = windows.get(event.window)
        if snapshot.shows_menu and not self._observer.earlier_is_outdated:
            if not in_popup:
                yield input_events.Pressed(snapshot.screen, None, Chord("Escape"))
        elif not self._was_for_list(event, window):
            yield input_events.UnrecordableInput("a click on something that could not be read")
        elif not window or window.popup:
            self._press_in_list = event

    def _was_for_list(self, event: InputEvent, window: TopLevel | None) -> bool:
        """In a field's own pop-up, it is the field's value that tells."""
        focus, shows_list = self._typing.focus, self._observer.earlier.shows_list
        if window and not window.popup:
            # The click has only closed the list.
            return shows_list
        if not focus or focus.role not in FIELDS:
            return False
        if window or shows_list:
            return True
        # A list that no look has shown closes with the choice.
        return not self._observer.shows(event.window) and self._typing.has_changed(focus)

    def _turned(self, event: InputEvent) -> Iterator[input_events.Event]:
        snapshot = self._observer.earlier
        element = self._target_in(snapshot, event)
        if not (element and element.role in _TURNED) and (live := self._turnable_at(event)):
            # It has come or moved there since the look.
            element = snapshot.get(live)
            if element is None:
                yield LOST_CHOICE
        if element and element.role in _TURNED:
            yield from self._typing.settle(snapshot, self._observer.later)
            yield from report_turn(self._observer, element, self._is_quiet)
        elif element:
            yield input_events.Scrolled(element)

    def _turnable_at(self, event: InputEvent) -> Element | None:
        observer = self._observer
        # In an open list or menu, the wheel only scrolls.
        if not observer.has_tree or observer.earlier.shows_list or observer.earlier.shows_menu:
            return None
        live = observer.element_at(*event.point)
        return live if live and live.role in _TURNED else None

    def _released(self, event: InputEvent) -> Iterator[input_events.Event]:
        if self._last is self._press_in_list:
            self._note_mouse_choice(event, self._typing.focus)
            yield from self._typing.report_suggestion(self._observer.earlier.screen)
        if not self._click or self._last is not self._click[0]:
            return
        click, snapshot = self._click[1], self._observer.earlier
        if math.dist(click.point, event.point) < DRAG_PIXELS:
            return
        goal = self._target_in(snapshot, event)
        is_elsewhere = goal is None or goal.handle != click.element.handle
        if snapshot.shows_menu or click.element.role.startswith("menuitem"):
            if goal and is_elsewhere:
                yield input_events.Clicked(snapshot.screen, goal, event.point)
        elif click.element.role in FIELDS:
            # It selects text, moves a slider or picks from a list, and the field's value tells.
            self._note_mouse_choice(event, click.element)
        elif goal is None:
            yield input_events.UnrecordableInput("a drag that ended outside the app")
        elif is_elsewhere or click.drawn or click.element.role not in CONTROLS:
            yield input_events.Dragged(goal, event.point, not is_elsewhere or _is_drawn(goal))

    def _note_mouse_choice(self, release: InputEvent, field: Element | None) -> None:
        if field and is_choice(field):
            self._mouse_choice = release, field
            self._observer.expect_change()

    def _closed(self, event: InputEvent) -> Iterator[input_events.Event]:
        for snapshot in (self._observer.earlier, self._observer.later):
            window = snapshot.windows.get(event.window)
            if window and (top := snapshot.top_of(window)):
                self._observer.earlier = snapshot
                yield input_events.Closed(snapshot.screen, top.element)
                break
        else:
            yield input_events.UnrecordableInput("a window that was closed before it could be read")
        self._typing.move(None)
        self._observer.expect_change()


def _missed(event: InputEvent) -> Iterator[input_events.Event]:
    yield input_events.UnrecordableInput(event.name)


def chord_of(event: InputEvent) -> Chord:
    return Chord(event.name or input_events.UNKNOWN_KEY, event.modifiers)


def _covers(window: TopLevel, event: InputEvent) -> bool:
    return contains(Box(*window.box), *event.point)


def _is_drawn(element: Element) -> bool:
    return element.role in _CLICKED_BY_POSITION or _is_canvas(element)


def _is_canvas(element: Element) -> bool:
    return element.role == "img" and bool(element.box and min(element.box[2:]) > _LARGEST_ICON)


def is_double(first: InputEvent, second: InputEvent) -> bool:
    return (
        (first.window, first.name) == (second.window, second.name)
        and second.time - first.time < _DOUBLE_MILLISECONDS
        and math.dist(first.point, second.point) <= _DOUBLE_PIXELS
    )
