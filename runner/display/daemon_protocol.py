"""How to reach the desktop's daemon: one line of JSON each way, on a socket of the user's own.

Nothing about the desktop is written down, so there is no record to go stale.
"""

import json
import logging
import os
import socket
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.base.project import state_folder

logger = logging.getLogger(__name__)

SOCKET = "socket"


@dataclass(frozen=True, slots=True)
class DaemonStatus:
    env: dict[str, str]
    accessibility_bus: str
    keeper_pid: int
    server_pid: int
    started: str
    restarts: int

    @property
    def display(self) -> str:
        return self.env["DISPLAY"]


def folder() -> Path:
    return state_folder() / "desktop"


@contextmanager
def address() -> Iterator[str]:
    """By way of a descriptor, since a socket's path has room for about 100 bytes."""
    handle = os.open(folder(), os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{handle}/{SOCKET}"
    finally:
        os.close(handle)


def peer(channel: socket.socket) -> tuple[int, int]:
    """The process id and the user id at the other end, as the kernel knows them."""
    pid, uid, _ = struct.unpack(
        "iII", channel.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    )
    return pid, uid


def send(channel: socket.socket, message: object, files: Sequence[int] = ()) -> None:
    socket.send_fds(channel, [b" "], files)
    channel.sendall(json.dumps(message).encode() + b"\n")


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """The message is None if the other end hung up."""
    _, files, _, _ = socket.recv_fds(channel, 1, 3)
    with channel.makefile("rb") as stream:
        line = stream.readline()
    return json.loads(line) if line.endswith(b"\n") else None, files


def ask(request: dict[str, Any], deadline: Deadline | None, files: Sequence[int] = ()) -> Any:
    """None if there is no daemon, or it ended before it answered."""
    with socket.socket(socket.AF_UNIX) as channel:
        channel.settimeout(max(deadline.remaining, 0.001) if deadline else None)
        try:
            with address() as path:
                channel.connect(path)
        except OSError as error:
            logger.debug("no desktop daemon can be reached: %s", error)
            return None
        pid, uid = peer(channel)
        if uid != os.geteuid():
            logger.debug("the desktop's socket belongs to user %s, and is not used", uid)
            return None
        try:
            send(channel, request, files)
            return receive(channel)[0]
        except ConnectionError as error:
            logger.debug("the desktop's daemon hung up: %s", error)
            return None
        except TimeoutError as error:
            raise Unavailable(
                f"the desktop's daemon did not answer in {deadline}",
                f"to end it with all that it started: kill -KILL {pid}",
            ) from error


def describe(deadline: Deadline) -> DaemonStatus | None:
    """Waits while the desktop starts or restarts."""
    answer = ask({"do": "describe"}, deadline)
    return DaemonStatus(**answer) if answer else None
