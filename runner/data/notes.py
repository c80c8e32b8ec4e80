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


def row_numbers(lines: list[int]) -> str:
    """`row 4`, or `rows 4, 9 and 12`."""
    return f"{'row' if len(lines) == 1 else 'rows'} {listed(list(map(str, lines)))}"


def listed(names: list[str]) -> str:
    if len(names) > 8:
        names = [*names[:7], f"{len(names) - 7:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
