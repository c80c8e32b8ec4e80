"""What a driver is asked to do, and what it says afterwards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from runner.ui.elements import Element, FieldState
from runner.ui.keys import Chord


@dataclass(frozen=True, slots=True)
class DialogAnswer:
    accept: bool
    text: str | None = None


@dataclass(frozen=True, slots=True)
class FieldCheck:
    """Fields that must keep their values while an action goes out."""

    fields: tuple[Element, ...]
    # Given what each holds now, says what is wrong, if anything is.
    difference: Callable[[Sequence[FieldState | None]], str | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    verb: str
    element: Element | None = None
    # A point inside `element`, each coordinate from 0 to 1.
    at: tuple[float, float] | None = None
    # open: an absolute URL. fill, type: the text. invoke: the action's name, or "" for the usual.
    text: str = ""
    # type: where `text` has a line break or a tab that came from data. These are never pressed.
    inserted: frozenset[int] = frozenset()
    # select: options. menu: the path. upload: absolute paths.
    items: tuple[str, ...] = ()
    chords: tuple[Chord, ...] = ()
    button: str = "left"
    clicks: int = 1
    modifiers: tuple[str, ...] = ()
    # scroll: up, down, left or right, by `amount` visible pages. None means into view.
    direction: str | None = None
    amount: float = 1
    to: Element | None = None
    to_at: tuple[float, float] | None = None
    # Holds for one dialog, until the next action is sent.
    dialog: DialogAnswer | None = None
    # The folder that receives the file which this action downloads.
    download: Path | None = None
    # Added only for `send`. A driver that can stop an action halfway does so if this fails.
    field_check: FieldCheck | None = field(default=None, compare=False)
    # Whatever else a verb passes to its handlers, by name.
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ActionResult:
    # The action was sent and seen not to work, such as a box that stayed unchecked.
    rejected: str | None = None
    # With `rejected`: the system undid all of it, so the action's key may be released.
    undone: bool = False
    # The system's answer was an error. It fails the action, unless there is an `expect` to judge.
    error_answer: str | None = None
    # That error may have come after the work was done, so no `expect` can confirm a commit.
    doubtful: bool = False
    # It seems not to have worked, as when a fill reads back differently. An `expect` overrules
    # this. The text holds no password.
    misread: str | None = None
    # The field turned out to be a combo box, which may show a choice in words of its own.
    used_list: bool = False
    # What `as` stores, such as the path of a download. It may be any JSON value.
    result: Any = None


Reading = Literal["text", "value", "table", "attribute"]
