"""The keyboard's group and locks: three requests of XKB, an extension that python-xlib lacks."""

from typing import Any, NamedTuple

from Xlib.protocol import rq

from runner.display.x11.connection import Connection

_CORE_KEYBOARD = 0x100


class State(NamedTuple):
    # Masks of modifiers: those whose keys are down, and those locked, as by Caps Lock.
    held: int
    locked: int
    # Which layout is active, from 0.
    group: int


def _header(minor: int) -> tuple[Any, ...]:
    return rq.Card8("opcode"), rq.Opcode(minor), rq.RequestLength()


def _reply_header() -> tuple[Any, ...]:
    return rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength()


class _UseExtension(rq.ReplyRequest):
    _request = rq.Struct(*_header(0), rq.Card16("major"), rq.Card16("minor"))
    _reply = rq.Struct(*_reply_header(), rq.Pad(24))


class _GetState(rq.ReplyRequest):
    _request = rq.Struct(*_header(4), rq.Card16("device"), rq.Pad(2))
    _reply = rq.Struct(
        *_reply_header(),
        *map(rq.Card8, ("mods", "base_mods", "latched_mods", "locked_mods")),
        *map(rq.Card8, ("group", "locked_group")),
        rq.Pad(18),
    )


class _LatchLockState(rq.Request):
    _request = rq.Struct(
        *_header(5),
        rq.Card16("device"),
        *map(rq.Card8, ("affect_locks", "locks", "affect_group", "group", "affect_latches")),
        rq.Pad(5),
    )


class KeyboardLocks:
    """For use inside a job of the connection."""

    def __init__(self, x: Connection) -> None:
        opcode = x.display.query_extension("XKEYBOARD").major_opcode
        self._address: dict[str, Any] = {"display": x.display.display, "opcode": opcode}
        _UseExtension(**self._address, major=1, minor=0)

    def read(self) -> State:
        reply: Any = _GetState(**self._address, device=_CORE_KEYBOARD)
        return State(reply.base_mods, reply.locked_mods, reply.locked_group)

    def set(self, locked: int, group: int) -> None:
        """It also clears a latch, such as sticky keys leave."""
        _LatchLockState(
            **self._address,
            device=_CORE_KEYBOARD,
            affect_locks=0xFF,
            locks=locked,
            affect_group=1,
            group=group,
            affect_latches=0xFF,
        )
