"""Typing that is exact under any layout, or fails.

An application looks a key up in the keymap when it gets round to it, not when the key was pressed.
So a borrowed key keeps its symbol until every window that was sent it has answered a ping.

Keys must not outrun the application either. It has to catch up after each key that may move the
focus, and after every key if it cannot answer a ping, since such toolkits also reorder input.
"""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from typing import Protocol

from Xlib import X

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.base.log import ignoring
from runner.display.x11.connection import Connection
from runner.display.x11.keymap import Keymap
from runner.display.x11.keysyms import NUM_LOCKED, keysym
from runner.display.x11.windows import Windows
from runner.display.x11.xkb import KeyboardLocks, State
from runner.process.activity import MOST_WAIT, WaitResult

logger = logging.getLogger(__name__)

# Keys sent between two looks at the deadline and the focus.
_BURST = 64
_NUM_LOCK = X.Mod2Mask
_MOVING_KEYS = frozenset(map(keysym, "\t\n"))
# Seconds between keys for a window that answers no ping: a viewer only passes them on.
_BLIND_DELAY = 0.01


class KeysymChord(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def modifiers(self) -> Sequence[str]: ...


class Keyboard:
    """Given `window`, a call stops with an error as soon as that window has lost the keyboard."""

    def __init__(self, x: Connection, windows: Windows) -> None:
        self._x, self._windows = x, windows
        self._locks: KeyboardLocks | None = None
        self._has_borrowed = False
        self._readers: set[int] = set()
        self._last_key_at = 0.0

    def check(self, text: str) -> None:
        """Raise Failed if no keys can type this. `type` does so too, before its first key."""
        for character in set(text):
            keysym(character)

    def type(
        self, text: str, deadline: Deadline, window: int | None = None, delay: float | None = None
    ) -> None:
        """A line break is Enter, and a tab is Tab. The application may not have read it all yet.

        `delay` is the least time between two keys, in seconds.
        """
        symbols = [keysym(character) for character in text.replace("\r\n", "\n")]
        self._send(symbols, (), deadline, window, delay)

    def press(
        self,
        chord: KeysymChord,
        deadline: Deadline,
        window: int | None = None,
        delay: float | None = None,
    ) -> None:
        self._send([keysym(chord.name)], chord.modifiers, deadline, window, delay)

    def modifier_codes(self, names: Sequence[str], deadline: Deadline) -> list[int]:
        return _codes(self._x.call(self._read_keymap, deadline), names) if names else []

    def restore(self, deadline: Deadline) -> None:
        if self._has_borrowed:
            # Should a frozen application read these keys later, they then type nothing.
            with ignoring(logger, "waiting for the app to read its keys", Failed):
                self._catch_up(deadline)
            self._x.call(lambda: Keymap(self._x).give_back(), deadline)
            self._has_borrowed = False

    def _send(
        self,
        symbols: list[int],
        modifiers: Sequence[str],
        deadline: Deadline,
        window: int | None,
        delay: float | None,
    ) -> None:
        keymap = self._x.call(self._read_keymap, deadline)
        held = _codes(keymap, modifiers)
        watched = self._pid_to_watch(window, deadline)
        if delay is None:
            delay = _BLIND_DELAY if watched else 0
        most = 1 if watched or delay else _BURST
        with self._unlocked(deadline, num_lock=not NUM_LOCKED.isdisjoint(symbols)):
            done, mapped = 0, 0
            while done < len(symbols):
                if done and deadline.passed:
                    raise Failed(
                        f"not all keys were typed in {deadline}",
                        "give the step a longer timeout",
                    )
                if done == mapped:
                    ahead = symbols[done : done + _BURST]
                    mapped += len(self._map_next(keymap, ahead, done > 0, deadline))
                    if watched and self._has_borrowed:
                        self._comes_to_rest(watched, deadline)
                burst = _up_to_a_move(symbols[done : min(done + most, mapped)])
                clock.sleep(
                    min(max(0, self._last_key_at + delay - clock.now()), deadline.remaining)
                )
                active = self._windows.active(deadline)
                if window and active != window:
                    raise Failed("another window took the keyboard before all keys were sent")
                if active:
                    self._readers.add(active)
                self._strike(keymap, burst, held, deadline)
                self._last_key_at = clock.now()
                done += len(burst)
                if done < len(symbols) and burst[-1] in _MOVING_KEYS:
                    self._catch_up(deadline)
                elif watched and not self._comes_to_rest(watched, deadline):
                    # It has other work all the time, so its rest is no sign to wait for.
                    watched = None

    def _comes_to_rest(self, pid: int, deadline: Deadline) -> bool:
        return self._windows.await_rest(pid, deadline.within(MOST_WAIT)) is WaitResult.IDLE

    def _pid_to_watch(self, window: int | None, deadline: Deadline) -> int | None:
        """The program that will get the keys, if it answers no ping."""
        reader = window or self._windows.active(deadline)
        if not reader or self._windows.can_ping(reader, deadline):
            return None
        return self._windows.pid_of(reader, deadline)

    def _map_next(
        self, keymap: Keymap, symbols: list[int], begun: bool, deadline: Deadline
    ) -> list[int]:
        """Give as many of the first of `symbols` as can have a key at one time."""
        if len(keymap.lacking(symbols)) > len(keymap.free) and keymap.borrowed:
            active = self._windows.active(deadline)
            if begun and not (active and self._windows.can_ping(active, deadline)):
                raise Failed(
                    "this window cannot be sent so many characters that the keyboard layout lacks",
                    "type the text in shorter parts, or use act: fill",
                )
            self._catch_up(deadline)
            self._x.call(keymap.give_back, deadline)
        lacking, room = keymap.lacking(symbols), len(keymap.free)
        if lacking and not room:
            raise Failed(
                "the keyboard layout lacks a character, and has no unused key to lend it",
                "use act: fill, or the private desktop",
            )
        if lacking:
            self._has_borrowed = True
            self._x.call(lambda: keymap.borrow(lacking[:room]), deadline)
        return symbols[: symbols.index(lacking[room])] if len(lacking) > room else symbols

    def _catch_up(self, deadline: Deadline) -> None:
        for reader in self._readers:
            if not self._windows.ping(reader, deadline):
                raise Failed(f"the application did not read the keys sent to it in {deadline}")
        self._readers.clear()

    def _strike(
        self, keymap: Keymap, symbols: list[int], held: list[int], deadline: Deadline
    ) -> None:
        shift = _codes(keymap, ["Shift"])

        # One job, so that no key stays down to repeat, whatever happens to the caller.
        def send() -> None:
            for key in (keymap.keys[symbol] for symbol in symbols):
                codes = list(dict.fromkeys([*held, *(shift if key.shifted else ()), key.code]))
                for code in codes:
                    self._x.display.xtest_fake_input(X.KeyPress, code)
                for code in reversed(codes):
                    self._x.display.xtest_fake_input(X.KeyRelease, code)
            self._x.display.sync()

        self._x.call(send, deadline)

    def _read_keymap(self) -> Keymap:
        # Each keyboard has its own keymap, and the server shows that of the one used last. The
        # release of a key that is not down reaches no window, but counts as a use of ours.
        self._x.display.xtest_fake_input(X.KeyRelease, self._x.display.display.info.min_keycode)
        return Keymap(self._x)

    @contextlib.contextmanager
    def _unlocked(self, deadline: Deadline, *, num_lock: bool) -> Iterator[None]:
        """With the first layout active and Caps Lock off, for the time being."""
        x = self._x
        locks = self._locks = self._locks or x.call(lambda: KeyboardLocks(x), deadline)
        while (found := x.call(locks.read, deadline)).held:
            if deadline.passed:
                raise Failed("a key such as Shift or Ctrl is being held down on this display")
            clock.sleep(0.02)

        def put(state: State) -> None:
            locks.set(state.locked, state.group)
            x.display.sync()

        locked = _NUM_LOCK if num_lock else found.locked & _NUM_LOCK
        x.call(lambda: put(State(0, locked, 0)), deadline)
        try:
            yield
        finally:
            x.call(lambda: put(found), deadline)


def _up_to_a_move(symbols: list[int]) -> list[int]:
    """As far as the first key that may move the focus, and including it."""
    moves = (place for place, symbol in enumerate(symbols, 1) if symbol in _MOVING_KEYS)
    return symbols[: next(moves, len(symbols))]


def _codes(keymap: Keymap, modifiers: Sequence[str]) -> list[int]:
    for name in modifiers:
        if keysym(name) not in keymap.keys:
            raise Failed(f"the keyboard layout has no {name} key")
    return [keymap.keys[keysym(name)].code for name in modifiers]
