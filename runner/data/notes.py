"""Notes on what reading a file assumed or left out, for the caller to show as warnings."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_notes: ContextVar[list[str] | None] = ContextVar("reading_notes", default=None)


@contextmanager
def reading_notes() -> Iterator[list[str]]:
    """Collect the notes that this thread makes inside the block. The innermost block gets them."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)


def add_note(message: str) -> None:
    """`message` names the file, what was assumed, and the option that settles it."""
    notes = _notes.get()
    if notes is not None and message not in notes:
        notes.append(message)
