"""Which field a person's keys went into, and what it held before the app could clear it.

The field itself is asked whenever it can be. The keys are worked through only for a password, or
if the person has already gone on to something that may have changed the field again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from runner.drivers import input_events
from runner.drivers.desktop.click_snapshot import ClickSnapshot, has_own_cursor
from runner.ui.elements import Element, Snapshot
from runner.ui.keys import Chord
from runner.ui.roles import CONTROLS

_CHARACTERS = {"Space": " ", "Enter": "\n", "Tab": "\t"}
_TAB_STOPS = CONTROLS - {"menuitem", "option", "treeitem"}
_SELECT_ALL = Chord("a", ("Control",))
# Such keys are never written down, since they may be a password.
_UNPLACED_TEXT = input_events.UnrecordableInput("text that went to a place not yet read")
_UNSEEN_TEXT = input_events.UnrecordableInput("text that its field does not show")
LOST_CHOICE = input_events.UnrecordableInput("a choice that had gone before it was read")


@dataclass(frozen=True, slots=True)
class _FieldVisit:
    """The keys that a field has had since the person entered it, and what it held before them."""

    handle: str
    first_value: str
    keys: tuple[Chord, ...] = ()


class TypingTracker:
    def __init__(self, read: Callable[[Element], str | None], has_tree: Callable[[], bool]) -> None:
        """`read` gives a field's value once the app has had all input; None if it has gone."""
        self._read, self._has_tree = read, has_tree
        self.focus: Element | None = None
        # The focus has been seen since it last may have moved; otherwise it is a guess.
        self.is_sure = False
        # Those that no reading is known to include.
        self.keys: list[Chord] = []
        self._values: dict[str, str] = {}
        self._visit: _FieldVisit | None = None
        self._selected = False
        # The guess is a field that was clicked.
        self._clicked = False
        # Text was typed into the field, and no reading has shown any of it.
        self._is_unseen = False
        # The field that had the keyboard when the waiting keys began, if it has passed it on.
        self._passed_on: Element | None = None

    @property
    def field(self) -> Element | None:
        focus = self.focus
        return focus if focus and focus.editable and not focus.terminal else None

    @property
    def is_in_empty_field(self) -> bool:
        field = self.field
        if not field or field.password or self.keys:
            return False
        return self._values.get(field.handle) == ""

    def see(self, snapshot: ClickSnapshot) -> None:
        """`snapshot` was taken with nothing but typing going on."""
        # A combo box lends the focus to its list, and still gets the keys.
        if not (snapshot.shows_list and self.focus and self.focus.role == "combobox"):
            field, self.focus = self.field, snapshot.focus
            has_moved = field and field.handle != (self.focus and self.focus.handle)
            if self.keys and self.is_sure and has_moved:
                self._passed_on = self._passed_on or field
        self.is_sure, self._clicked = True, False

    def doubt_focus(self, *, click_too: bool) -> None:
        """`click_too` if even a click on the field no longer tells where keys go."""
        self.is_sure = False
        self._clicked &= not click_too

    def note_outside_tree(self) -> None:
        """The waiting keys went to a widget that the tree lacks, and are steps as they stand."""
        self.focus, self.is_sure = None, True

    def remember(self, snapshot: ClickSnapshot) -> None:
        """`snapshot` includes all keys so far."""
        self._values |= {e.handle: e.value or "" for e in snapshot.elements() if _is_open_field(e)}

    def move(self, focus: Element | None, *, clicked: bool = False) -> None:
        focus = None if focus and has_own_cursor(focus) else focus
        self.focus, self.is_sure, self._selected, self._clicked = focus, False, False, clicked
        self._visit = None

    def tab(self, snapshot: ClickSnapshot, *, back: bool) -> None:
        in_control = self.field or (self.focus and self.focus.role in _TAB_STOPS)
        if not in_control and not snapshot.shows_password:
            # A widget that the tree lacks, such as a ledger, may keep Tab for itself.
            self.move(None)
            return
        stops = [e for e in snapshot.elements() if e.role in _TAB_STOPS and e.enabled]
        stops = stops[::-1] if back else stops
        handles = [each.handle for each in stops]
        now = self.focus.handle if self.focus else ""
        place = handles.index(now) if now in handles else -1
        self.move(stops[(place + 1) % len(stops)] if stops else None)
        self._selected = True

    def leave(self, snapshot: ClickSnapshot, later: ClickSnapshot) -> Iterator[input_events.Event]:
        """The person has turned to something else."""
        yield from self.settle(snapshot, later)
        if self._is_unseen:
            self._is_unseen = False
            yield _UNSEEN_TEXT

    def has_changed(self, field: Element) -> bool:
        """Since its last reading."""
        before = self._values.get(field.handle, "") if field.editable else field.value or ""
        return self._read(field) not in (None, before)

    def report_suggestion(self, screen: Snapshot) -> Iterator[input_events.Event]:
        """After a click in the field's list. The person may move on before the next look."""
        field = self.field
        if not field or field.password:
            return
        before, now = self._values.get(field.handle, ""), self._read(field)
        if now is None or (before and not now):
            yield LOST_CHOICE
        elif now != before:
            self._values[field.handle] = now
            yield input_events.Edited(screen, replace(field, value=now))

    def settle(
        self,
        snapshot: ClickSnapshot,
        later: ClickSnapshot,
        is_quiet: Callable[[], bool] | None = None,
    ) -> Iterator[input_events.Event]:
        """Report the keys; with `is_quiet`, only if no input came during the reading."""
        if not self.keys:
            return
        if not self.is_sure:
            self.focus = self._changed_field(later) or self.focus
        screen = (snapshot if snapshot.get(self.focus) or not self.focus else later).screen
        left, self._passed_on = self._passed_on, None
        if left and (left.password or self.has_changed(left)):
            self.keys = []
            for each in filter(None, (left, self.field)):
                yield from self._report_value(each, screen)
        elif not (field := self.field):
            keys, self.keys = self.keys, []
            if not self.is_sure and self._has_tree() and any(map(_character, keys)):
                yield _UNPLACED_TEXT
            else:
                # As it was before the keys, which may have chosen another option.
                focus = snapshot.get(self.focus) or self.focus
                yield from (input_events.Pressed(screen, focus, key) for key in keys)
        else:
            yield from self._report_edit(field, screen, is_quiet)

    def _report_value(self, field: Element, screen: Snapshot) -> Iterator[input_events.Event]:
        """Of a field that got an unknown share of the keys, as in a row of short fields."""
        if field.password:
            yield _UNPLACED_TEXT
        elif self.has_changed(field):
            self._values[field.handle] = value = self._read(field) or ""
            yield input_events.Edited(screen, replace(field, value=value))

    def _report_edit(
        self, field: Element, screen: Snapshot, is_quiet: Callable[[], bool] | None
    ) -> Iterator[input_events.Event]:
        before = self._values.get(field.handle, "")
        value = _apply_keys(before, self.keys, self._selected)
        if not field.password:
            now = self._read(field)
            if is_quiet and not is_quiet():
                return
            visit = self._extend_visit(field, before)
            if now is not None and (is_quiet or _results_from(now, value, visit)):
                value = now
            elif not (self.is_sure or self._clicked):
                self.keys = []
                yield _UNPLACED_TEXT
                return
        if not field.password:
            self._note_unseen(before, value)
        self._selected = self.keys[-1] == _SELECT_ALL
        wrote = value != before or any(map(_character, self.keys))
        pasted = Chord("v", ("Control",)) in self.keys
        self._values[field.handle], self.keys = value, []
        if field.password and (wrote or pasted):
            yield input_events.Edited(screen, field, value)
        elif wrote:
            yield input_events.Edited(screen, replace(field, value=value))

    def _extend_visit(self, field: Element, before: str) -> _FieldVisit:
        if not self._visit or self._visit.handle != field.handle:
            self._visit = _FieldVisit(field.handle, before)
        self._visit = replace(self._visit, keys=(*self._visit.keys, *self.keys))
        return self._visit

    def _note_unseen(self, before: str, now: str) -> None:
        """A field that refuses a slip of the finger still shows the other keys."""
        if now or before:
            self._is_unseen = False
        elif _apply_keys("", self.keys, False).strip():
            self._is_unseen = True

    def _changed_field(self, later: ClickSnapshot) -> Element | None:
        """The one that has gained what was typed, unless the guess fits too."""
        typed = _apply_keys("", self.keys, False)
        fields = [
            each
            for each in filter(_is_open_field, later.elements())
            if typed and typed in (each.value or "")
            if typed not in self._values.get(each.handle, "")
        ]
        guessed = self.field and (self.field.password or later.get(self.field) in fields)
        return fields[0] if fields and not guessed else None


def _is_open_field(element: Element) -> bool:
    return element.editable and not element.password


def _results_from(now: str, guess: str, visit: _FieldVisit) -> bool:
    """Whether a late reading is the keys' doing: completed, respelled or cut to length."""
    read, guessed, typed = (
        "".join(filter(str.isalnum, text)).casefold()
        for text in (now, guess, _apply_keys("", visit.keys, False))
    )
    # A form that has been sent goes back to its defaults, and "1" is no "10" cut short.
    is_cut = guessed.startswith(read) and now != visit.first_value
    return bool(read) and (typed in read or is_cut)


def _character(key: Chord) -> str:
    if set(key.modifiers) - {"Shift"}:
        return ""
    return key.key if len(key.key) == 1 else _CHARACTERS.get(key.key, "")


def _apply_keys(text: str, keys: Sequence[Chord], selected: bool) -> str:
    """With the caret at the end to begin with."""
    caret = len(text)
    for key in keys:
        character = _character(key)
        if selected and (character or key.key in ("Backspace", "Delete")):
            text, caret = character, len(character)
        elif character:
            text, caret = text[:caret] + character + text[caret:], caret + 1
        elif key.key == "Backspace":
            text, caret = text[: max(caret - 1, 0)] + text[caret:], max(caret - 1, 0)
        elif key.key == "Delete":
            text = text[:caret] + text[caret + 1 :]
        else:
            moves = {"Home": 0, "End": len(text), "ArrowLeft": caret - 1, "ArrowRight": caret + 1}
            caret = min(max(moves.get(key.key, caret), 0), len(text))
        selected = key == _SELECT_ALL
    return text
