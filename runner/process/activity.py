"""Whether a program is at work or waits for input, as Linux shows it in /proc."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from runner.base import clock
from runner.base.clock import Deadline

# Java compiles and keeps house in the background, however ready for input it is.
_BACKGROUND_THREADS = ("C1 Compiler", "C2 Compiler", "G1 ", "VM Periodic", "Sweeper")
# A timer that wakes a thread for less than this many seconds has found nothing to do.
_TICK = 0.0002
_WORKING, _STOPPED = "RD", "Tt"
_SHARE_OF_WORK = 0.15
# A program that has used this many seconds of processor time is taken to have other work.
_MOST_WORK = 0.5
# How many seconds to wait for a rest that would help, but is not needed.
MOST_WAIT = 5.0


class WaitResult(Enum):
    IDLE = auto()
    KEEPS_WORKING = auto()
    TIMED_OUT = auto()


class _Thread(NamedTuple):
    state: str
    cpu_seconds: float


def wait_until_idle(pid: int, deadline: Deadline, *, between: Callable[[], object]) -> WaitResult:
    """Wait until the program and its children sleep, and have not worked across `between`.

    The wait also ends once they have used `_MOST_WORK` seconds of processor time. Counting that,
    and not the clock, tells a program that never rests from one on a busy machine.
    """
    first = before = _threads(pid)
    while True:
        between()
        now = _threads(pid)
        is_working = any(thread.state in _WORKING for thread in (*before.values(), *now.values()))
        if not is_stopped(pid):
            if not is_working and _work_between(before, now) < _TICK:
                return WaitResult.IDLE
            if _work_between(first, now) > _MOST_WORK:
                return WaitResult.KEEPS_WORKING
        if deadline.passed:
            return WaitResult.TIMED_OUT
        clock.sleep(0.001)
        before = now


def works_for(pids: Iterable[int], seconds: float) -> bool:
    """Watch programs for this long. A blinking caret or a ticking clock is no work."""
    families = {member for pid in pids for member in family_of(pid)}
    before = _threads_of(families)
    clock.sleep(seconds)
    now = _threads_of(families)
    kept_waiting = any(
        thread.state in _WORKING and before.get(key, thread).state in _WORKING
        for key, thread in now.items()
    )
    return kept_waiting or _work_between(before, now) > seconds * _SHARE_OF_WORK


def has_loaded(pid: int, libraries: Sequence[str]) -> bool | None:
    """Whether the program or a child uses one of these. None if that cannot be told."""
    all_read = True
    for member in family_of(pid):
        try:
            loaded = Path(f"/proc/{member}/maps").read_bytes()
        except OSError:
            all_read = False
            continue
        if any(library.encode() in loaded for library in libraries):
            return True
    return False if all_read else None


def is_stopped(pid: int) -> bool:
    """As by Ctrl+Z or a debugger."""
    with suppress(OSError):
        return _name_and_state(Path(f"/proc/{pid}"))[1] in _STOPPED
    return False


def family_of(pid: int) -> Iterator[int]:
    """The process and its descendants."""
    yield pid
    for task in _tasks(pid):
        with suppress(OSError):
            for child in (task / "children").read_bytes().split():
                yield from family_of(int(child))


def _tasks(pid: int) -> list[Path]:
    with suppress(OSError):
        return list(Path(f"/proc/{pid}/task").iterdir())
    return []


def _threads(pid: int) -> dict[str, _Thread]:
    return _threads_of(family_of(pid))


def _threads_of(pids: Iterable[int]) -> dict[str, _Thread]:
    threads = {}
    for task in (task for pid in pids for task in _tasks(pid)):
        with suppress(OSError):
            name, state = _name_and_state(task)
            if not name.startswith(_BACKGROUND_THREADS):
                threads[task.name] = _Thread(state, _cpu_seconds(task))
    return threads


def _name_and_state(task: Path) -> tuple[str, str]:
    head, _, rest = (task / "stat").read_text(errors="replace").rpartition(") ")
    return head.partition("(")[2], rest[:1] or "X"


def _cpu_seconds(task: Path) -> float:
    """Exact to the nanosecond, so it shows even the briefest waking. Some kernels lack it."""
    with suppress(OSError, IndexError):
        return int((task / "schedstat").read_bytes().split()[0]) / 1e9
    return 0


def _work_between(first: dict[str, _Thread], now: dict[str, _Thread]) -> float:
    unborn = _Thread("", 0)
    return sum(
        thread.cpu_seconds - first.get(key, unborn).cpu_seconds for key, thread in now.items()
    )
