"""Typing that is exact under any layout, or fails.

The portal presses keys, and drops a symbol that the person's layout lacks. So for as long as keys
are sent, the program is lent a keymap in which they mean what is wanted.
"""

from collections.abc import Sequence
from typing import NoReturn

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.display.wayland.keymap import MOST_SYMBOLS, KeyStroke, keymap_for
from runner.display.wayland.portal import PortalClient, PortalInput
from runner.display.wayland.relay import WaylandClient, WaylandRelay
from runner.display.wayland.windows import WaylandWindows
from runner.display.x11.keyboard import KeysymChord
from runner.display.x11.keysyms import keysym

_MOVING_KEYS = frozenset(map(keysym, "\t\n"))
_LEAST_ARRIVAL_SECONDS = 3


class WaylandKeyboard:
    """Each key must be seen to reach the program before the next is sent."""

    def __init__(self, relay: WaylandRelay, portal: PortalClient, windows: WaylandWindows) -> None:
        self._relay, self._portal, self._windows = relay, portal, windows
        self._last_key_at = 0.0

    def check(self, text: str) -> None:
        """Raise Failed if no keys can type this. `type` does so too, before its first key."""
        for character in set(text):
            keysym(character)

    def type(
        self, text: str, deadline: Deadline, window: int | None = None, delay: float | None = None
    ) -> None:
        """A line break is Enter, and a tab is Tab. `delay` is the least time between two keys."""
        symbols = [keysym(character) for character in text.replace("\r\n", "\n")]
        if symbols:
            self._send(symbols, (), deadline, window, delay or 0)

    def press(
        self,
        chord: KeysymChord,
        deadline: Deadline,
        window: int | None = None,
        delay: float | None = None,
    ) -> None:
        self._send([keysym(chord.name)], chord.modifiers, deadline, window, delay or 0)

    def _send(
        self,
        symbols: list[int],
        modifiers: Sequence[str],
        deadline: Deadline,
        window: int | None,
        delay: float,
    ) -> None:
        window = window or self._windows.active(deadline)
        if not window or not (found := self._relay.find(window)):
            self._stop_for_lost_focus()
        client = found[0]
        if not self._relay.wait_for(lambda: not client.seat.holds_modifier, deadline):
            raise Failed("a key such as Shift or Ctrl is being held down on this display")
        try:
            for done in range(len(symbols)):
                if done and deadline.passed:
                    raise Failed(
                        f"not all keys were typed in {deadline}",
                        "give the step a longer timeout",
                    )
                is_new_part = done % MOST_SYMBOLS == 0
                if done and (is_new_part or symbols[done - 1] in _MOVING_KEYS):
                    self._catch_up(window, deadline)
                if is_new_part:
                    keys = self._lend(client, symbols[done : done + MOST_SYMBOLS])
                clock.sleep(
                    min(max(0, self._last_key_at + delay - clock.now()), deadline.remaining)
                )
                if self._windows.active(deadline) != window:
                    self._stop_for_lost_focus()
                self._strike(client, keys[done % MOST_SYMBOLS], modifiers, deadline)
                self._last_key_at = clock.now()
            # A toolkit looks a shortcut up in the keymap only when it gets round to it.
            self._windows.ping(window, deadline)
        finally:
            with self._relay.changed:
                client.seat.give_back()

    def _stop_for_lost_focus(self) -> NoReturn:
        # The end of sharing can take the keyboard away too, and the app hears of that first.
        self._portal.rule_out_withdrawal()
        raise Failed("another window took the keyboard before all keys were sent")

    def _lend(self, client: WaylandClient, symbols: list[int]) -> list[KeyStroke]:
        keymap, keys = keymap_for(symbols)
        with self._relay.changed:
            if not client.seat.lend_keymap(keymap):
                raise Failed("the compositor has given the app no keyboard")
        return keys

    def _catch_up(self, window: int, deadline: Deadline) -> None:
        if not self._windows.ping(window, deadline):
            raise Failed(f"the application did not read the keys sent to it in {deadline}")

    def _strike(
        self, client: WaylandClient, key: KeyStroke, modifiers: Sequence[str], deadline: Deadline
    ) -> None:
        seat, held = client.seat, list(dict.fromkeys([*modifiers, *["Shift"] * key.shifted]))
        before, count, focus = seat.received.copy(), len(held) + 1, seat.focus

        def has_got(down: bool) -> bool:
            return seat.received["key", down] >= before["key", down] + count

        def is_over() -> bool:
            # The key may have closed its window, and then its release goes elsewhere.
            has_moved = seat.focus is not focus or not (focus and focus.is_mapped)
            return has_got(True) and (has_got(False) or has_moved or not client.link.is_open)

        self._portal.send(holding(held, [("key", key.code, 1), ("key", key.code, 0)]))
        if not self._relay.wait_for(is_over, time_to_arrive(deadline)) and not has_got(True):
            self._portal.require_consent()
            raise Failed("a key did not reach the app", "the desktop may keep it as a shortcut")


def time_to_arrive(deadline: Deadline) -> Deadline:
    """A compositor that draws with no graphics card can hold input back for seconds."""
    return Deadline.after(max(deadline.remaining, _LEAST_ARRIVAL_SECONDS))


def holding(modifiers: Sequence[str], events: list[PortalInput]) -> list[PortalInput]:
    """By their symbols, since it is the person's layout that says which key is which modifier."""
    symbols = [keysym(name) for name in modifiers]
    return [
        *(("symbol", symbol, 1) for symbol in symbols),
        *events,
        *(("symbol", symbol, 0) for symbol in reversed(symbols)),
    ]
