"""The daemon's side of `recipe desktop exec`."""

import select
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from runner.base.clock import Deadline
from runner.display import daemon_protocol
from runner.display.desktop import Desktop
from runner.process.supervisor import ChildProcess, Supervisor

# A supervised program's streams are captured. This puts the caller's in their place.
_ON_CALLERS_STREAMS = """
import os, signal, sys
for number, stream in enumerate(map(int, sys.argv[1:4])):
    os.dup2(stream, number)
    os.close(stream)
for name in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(name, signal.SIG_DFL)
try:
    os.execvp(sys.argv[4], sys.argv[4:])
except (OSError, ValueError) as error:
    print(f"cannot start {sys.argv[4]}: {getattr(error, 'strerror', error)}", file=sys.stderr)
    sys.exit(127 if isinstance(error, FileNotFoundError) else 126)
"""


def start(
    supervisor: Supervisor, request: dict[str, Any], streams: Sequence[int], caller: socket.socket
) -> ChildProcess | None:
    argv = [sys.executable, "-I", "-S", "-c", _ON_CALLERS_STREAMS, *map(str, streams)]
    try:
        return supervisor.spawn(
            argv + request["argv"], cwd=Path(request["cwd"]), env=request["env"], pass_fds=streams
        )
    except OSError as error:
        daemon_protocol.send(caller, {"problem": error.strerror})
        return None


def wait_for_command(child: ChildProcess, caller: socket.socket, desktop: Desktop) -> None:
    """The command ends if its caller does. What it leaves in the background may stay."""
    with caller, suppress(OSError):
        while (code := child.wait(Deadline.after(0.1))) is None:
            if select.select([caller], [], [], 0)[0]:
                child.stop()
                return
        if desktop.alive():
            daemon_protocol.send(caller, {"code": code})
