"""Opens the kind of desktop that `--display` or `--watch` asks for."""

import re
import sys

from runner.base.clock import Deadline
from runner.base.errors import Invalid, Unavailable
from runner.display.desktop import Desktop
from runner.process.supervisor import Supervisor


def open_desktop(which: str, supervisor: Supervisor, deadline: Deadline) -> Desktop:
    """`which` is `private`, `watch`, `current`, or a display such as `:1`."""
    if not re.fullmatch(r"private|watch|current|:[0-9]{1,5}(\.[0-9])?", which):
        raise Invalid(f'"{which}" is not a display', "use private, current, or a number such as :1")
    if sys.platform != "linux":
        raise Unavailable("desktop apps need Linux", "browser apps work on this system")
    # These import python-xlib, which is installed only on Linux.
    if which == "private":
        from runner.display.private import PrivateDesktop

        return PrivateDesktop(supervisor, deadline)
    if which == "watch":
        from runner.display.xephyr import VisibleDesktop

        return VisibleDesktop(supervisor, deadline)
    from runner.display.existing import ExistingDesktop

    return ExistingDesktop(which, supervisor, deadline)
