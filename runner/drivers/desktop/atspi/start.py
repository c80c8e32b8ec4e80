"""Run as `python3 -I start.py DESCRIPTOR BUS_ADDRESS`."""

import socket
import sys
from pathlib import Path
from types import ModuleType


def main() -> None:
    # Only this package is made importable: the folder around it may be another Python's
    # site-packages, and its own `__init__` may want what is installed there.
    package = sys.modules["runner"] = ModuleType("runner")
    package.__path__ = [str(Path(__file__).resolve().parents[3])]
    from runner.drivers.desktop.atspi.server import BridgeServer

    BridgeServer(sys.argv[2]).serve(socket.socket(fileno=int(sys.argv[1])))


if __name__ == "__main__":
    main()
