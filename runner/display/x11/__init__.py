"""Windows, pointer, keyboard and pixels of an X display."""

from runner.display.x11.connection import DisplayLost
from runner.display.x11.session import XSession
from runner.display.x11.windows import TopLevel

__all__ = ["DisplayLost", "TopLevel", "XSession"]
