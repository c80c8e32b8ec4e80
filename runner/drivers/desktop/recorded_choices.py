"""What a person chose in a list or with a slider, when the next input follows closely."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from runner.drivers import input_events
from runner.drivers.desktop.app_observer import AppObserver
from runner.drivers.desktop.typing_tracker import LOST_CHOICE
from runner.ui.elements import Element

# These edit a text, but choose nothing in a list.
_NOT_CHOOSING = ("Space", "Backspace", "Delete", "Insert")


def report_choice(
    observer: AppObserver, field: Element | None, *, is_unseen: bool
) -> Iterator[input_events.Event]:
    """Read the field. `is_unseen` if a choice was made in it that no look has shown.

    The app has had the next input by now, and may have reset the form. So the value that the field
    began with says nothing of what was chosen.
    """
    if not field or not is_choice(field):
        return
    now = observer.read(field)
    if not now or now == observer.first_value(field):
        if is_unseen:
            yield LOST_CHOICE
    elif now != field.value:
        yield input_events.Edited(observer.earlier.screen, replace(field, value=now))


def report_turn(
    observer: AppObserver, field: Element, is_quiet: Callable[[], bool]
) -> Iterator[input_events.Event]:
    """Read a field over which the wheel was turned, which may or may not have set it.

    Its first value is to be believed only if no key or click came before the reading.
    """
    now = observer.read(field)
    may_be_reset = now in ("", observer.first_value(field)) and not is_quiet()
    if now is None or may_be_reset:
        yield LOST_CHOICE
    elif now and now != field.value:
        yield input_events.Edited(observer.earlier.screen, replace(field, value=now))


def implied_edit(press: input_events.Pressed) -> Iterator[input_events.Edited]:
    """A key that steps through a closed list counts as a choice, even if no look shows a change.

    The look that gave the list's first value may have been late enough to show the key's effect.
    """
    field, chord = press.focus, press.chord
    if not field or not is_choice(field) or not field.value or press.in_list:
        return
    if input_events.edits_text(chord) and not chord.modifiers and chord.key not in _NOT_CHOOSING:
        yield input_events.Edited(press.screen, field)


def is_choice(field: Element) -> bool:
    return field.role in ("combobox", "slider") and not field.editable
