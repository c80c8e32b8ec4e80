"""`fill` on a Calc cell: it is entered as a person would, read back, and undone if it differs."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from runner.base.clock import Deadline
from runner.base.text import shorten
from runner.display.x11.selection_owner import SelectionData
from runner.drivers.desktop.actionability import InputPreparer
from runner.drivers.desktop.calc.entries import (
    ISO_DATE_OR_TIME,
    Entry,
    as_sylk,
    entries_for,
    holds,
)
from runner.drivers.desktop.calc.reading import describe_cell
from runner.drivers.desktop.calc.sheet_window import raise_sheet
from runner.drivers.desktop.verbs.base import PATIENCE, Send, find_all
from runner.drivers.driver import NotReady, Unsupported
from runner.ui.actions import Action, ActionResult
from runner.ui.elements import Element
from runner.ui.keys import Chord
from runner.ui.targets import Target, quote

_SYLK = 'application/x-openoffice-sylk;windows_formatname="Sylk"'
_LONGEST_TEXT = 32_767
_LONGEST_QUOTE = 200
_State = dict[str, Any]


class _Refused(Exception):
    """Calc did not take the entry."""


def fill_cell(preparer: InputPreparer, action: Action, deadline: Deadline) -> Send:
    assert action.element
    cell, value = action.element, action.text.replace("\r\n", "\n")
    if re.search("[\0-\x08\x0b-\x1f\ud800-\udfff]", value) or len(value) > _LONGEST_TEXT:
        raise Unsupported(
            f"a cell cannot hold a control character, or more than {_LONGEST_TEXT:,} characters"
        )
    filler = _CellFiller(preparer, cell, value, deadline)
    filler.check()
    is_date = bool(ISO_DATE_OR_TIME.fullmatch(value))
    as_date = is_date and describe_cell(preparer, cell, deadline).has_date_format

    def send(deadline: Deadline) -> ActionResult:
        filler.deadline = deadline
        try:
            filler.fill(entries_for(value, as_date=as_date))
        except _Refused as refusal:
            return ActionResult(rejected=str(refusal))
        return ActionResult()

    return send


class _CellFiller:
    def __init__(
        self, preparer: InputPreparer, cell: Element, value: str, deadline: Deadline
    ) -> None:
        self._preparer, self._process = preparer, preparer.process
        self._cell, self._value, self.deadline = cell, value, deadline
        self._before: _State = self._ask("cell_state")
        self._window = raise_sheet(preparer, cell.handle, deadline)

    def check(self) -> None:
        if self._before["is_being_edited"]:
            raise NotReady("an entry in the sheet is not finished", "press Enter or Escape first")
        if self._before["is_protected"]:
            raise Unsupported(f"{self._cell} is protected")
        self._preparer.refuse_open_menu(self._cell, self.deadline)

    def fill(self, entries: list[Entry]) -> None:
        for entry in entries:
            self._go_to_cell()
            state = self._enter(entry)
            if self._holds(state, entry) or self._is_right_once_undone(state, entry):
                # Enter has moved the cursor on.
                self._ask("grab_focus")
                return
        raise _Refused(f"Calc does not keep {quote(shorten(self._value, _LONGEST_QUOTE))} as it is")

    def _go_to_cell(self) -> None:
        self._ask("go_to_cell")
        state = self._await(lambda state: state["is_current"] or state["merged_into"])
        if state["merged_into"]:
            raise _Refused(f"it is merged into {state['merged_into']}, so fill that cell")
        if not state["is_current"]:
            raise _Refused("the cursor did not go to the cell, so nothing was entered")

    def _enter(self, entry: Entry) -> _State:
        if not self._value or entry.typed is None:
            # Calc acts on these keys a moment later, and only a change shows that it has.
            if self._holds(self._before, entry):
                return self._before
            return self._paste() if self._value else self._clear()
        # Any key starts a new entry. Setting its text, unlike typing it, completes nothing.
        self._press(Chord("Space"))
        self._await(lambda state: state["is_being_edited"])
        looks = self._process.looks(self.deadline, PATIENCE)
        if not any(self._ask("put_in_editor", text=entry.typed) for _ in looks):
            self._press(Chord("Escape"))
            raise _Refused("Calc did not start an entry; the document may be read-only")
        self._press(Chord("Enter"))
        return self._await_content(lambda state: not state["is_being_edited"])

    def _clear(self) -> _State:
        self._press(Chord("Delete"))
        return self._await_content(partial(_differs, self._before))

    def _paste(self) -> _State:
        formats = {_SYLK: SelectionData(_SYLK, as_sylk(self._value))}
        with self._preparer.x.clipboard.offering(formats, self._window.id, self.deadline):
            self._preparer.settle(self._window, self.deadline)
            self._press(Chord("v", ("Control",)))
            return self._await_content(partial(_differs, self._before))

    def _is_right_once_undone(self, state: _State, entry: Entry) -> bool:
        """Calc's correction of an entry is a step of its own, so one undo may be enough.

        One undo too many would take back an earlier entry, so each has to show before the next.
        """
        for _ in range(2):
            if not _differs(state, self._before):
                return False
            self._press(Chord("z", ("Control",)))
            entered, state = state, self._await_content(partial(_differs, state))
            if not _differs(state, entered):
                break
            if self._holds(state, entry):
                return True
        if _differs(state, self._before):
            raise _Refused("Calc changed the value, and its entry could not be undone")
        return False

    def _holds(self, state: _State, entry: Entry) -> bool:
        describe = partial(describe_cell, self._preparer, self._cell, self.deadline)
        return holds(state, self._value, entry.gives, describe)

    def _await(self, is_done: Callable[[_State], object]) -> _State:
        """The cell's last state, also if it never got there."""
        for _ in self._process.looks(self.deadline, PATIENCE):
            if is_done(state := self._state()):
                break
        return state

    def _await_content(self, is_done: Callable[[_State], object]) -> _State:
        """A look is several questions, so the one that first shows a change may show half of it."""
        self._await(is_done)
        return self._state()

    def _state(self) -> _State:
        try:
            state: _State = self._ask("cell_state")
        except NotReady as error:
            raise _Refused(self._dismiss_dialog()) from error
        return state

    def _dismiss_dialog(self) -> str:
        """A cell's validity rule refuses an entry with a dialog, and Escape gives the entry up."""
        preparer, deadline = self._preparer, self.deadline
        dialogs = find_all(preparer, Target(role="dialog"), deadline)
        if len(dialogs) != 1:
            return "the sheet went away during the entry"
        said = find_all(preparer, Target(role="text"), deadline, dialogs[0])
        for _ in self._process.looks(deadline, PATIENCE):
            if (window := preparer.current(deadline)).id != self._window.id:
                preparer.press(preparer.raised(window, deadline), deadline, Chord("Escape"))
                break
        return f"Calc says {quote(' '.join(text.name for text in said))}"

    def _press(self, *chords: Chord) -> None:
        self._preparer.press(self._window, self.deadline, *chords)

    def _ask(self, request: str, **arguments: Any) -> Any:
        return self._process.ask(request, self.deadline, handle=self._cell.handle, **arguments)


def _differs(one: _State, other: _State) -> bool:
    return any(one[part] != other[part] for part in ("text", "number", "formula"))
