"""A desktop of the run's own: Xvfb, both message buses and a window manager."""

import os
import random
import shutil
import socket
import struct
from pathlib import Path

from runner.base.clock import Deadline
from runner.display.dbus import Buses
from runner.display.desktop import Desktop
from runner.display.services import DidNotStart, Services
from runner.process.install_hints import missing
from runner.process.supervisor import ChildProcess, Supervisor

SIZE = 1440, 900
_RESOURCES = (
    b"Xft.dpi:\t96\nXft.antialias:\t1\nXft.hinting:\t1\n"
    b"Xft.hintstyle:\thintslight\nXft.rgba:\tnone\n"
)
# There is no graphics card, and the user's mounts and input methods belong to their own session.
_SELF_CONTAINED = {
    "GSK_RENDERER": "cairo",
    "GIO_USE_VFS": "local",
    "GTK_IM_MODULE": "gtk-im-context-simple",
    "XMODIFIERS": "@im=none",
    "QT_IM_MODULE": "compose",
}


class PrivateDesktop(Desktop):
    private = True
    server = "Xvfb"

    def __init__(
        self, supervisor: Supervisor, deadline: Deadline, wanted: str | None = None
    ) -> None:
        """`wanted` is a display such as `:1234`, to take if it is free."""
        super().__init__(supervisor)
        for program in (self.server, "dbus-daemon", "dbus-send", "openbox"):
            if not shutil.which(program):
                raise missing(program)
        self._services = services = Services(supervisor)
        self.env |= _SELF_CONTAINED | services.env
        self.env["XAUTHORITY"] = str(services.folder / "Xauthority")
        try:
            self.server_pid = self._start_server(deadline, wanted).pid
            config = str(Path(__file__).with_name("openbox.xml"))
            manager = services.spawn(["openbox", "--sm-disable", "--config-file", config], self.env)
            services.start_session_bus(self.env, deadline)
            buses = Buses(supervisor, self.env, deadline)
            self.accessibility_bus = buses.accessibility_address()
            buses.reach_registry(self.accessibility_bus)
            self._await_manager(manager, deadline)
        except BaseException:
            self.close()
            raise

    def alive(self) -> bool:
        return self._services.alive()

    def close(self) -> None:
        self._services.stop()

    def _server_options(self) -> tuple[list[str], dict[str, str]]:
        """What gives the server its screen: arguments, and variables."""
        return ["-screen", "0", f"{SIZE[0]}x{SIZE[1]}x24"], {}

    def _start_server(self, deadline: Deadline, wanted: str | None) -> ChildProcess:
        options, env = self._server_options()

        def command(fd: int) -> list[str]:
            return [
                *(self.server, self.display, "-auth", self.env["XAUTHORITY"], "-nolisten", "tcp"),
                *("-noreset", *options, "-dpi", "96", "-s", "0"),
                *("-displayfd", str(fd)),
            ]

        # Left to choose, Xvfb starts at :0, and takes over the socket of a server that it cannot
        # see, such as the host's from inside a container.
        while True:
            number = int(wanted[1:]) if wanted else random.SystemRandom().randrange(1000, 10000)
            wanted = None
            files = [Path(f"/tmp/.X11-unix/X{number}"), Path(f"/tmp/.X{number}-lock")]
            if any(map(os.path.lexists, files)):
                continue
            self.env["DISPLAY"] = f":{number}"
            _write_cookie(Path(self.env["XAUTHORITY"]), number)
            try:
                return self._services.start(command, self.env | env, deadline, files)
            except DidNotStart as failure:
                if deadline.passed or "already running" not in "".join(failure.hints):
                    raise

    def _await_manager(self, manager: ChildProcess, deadline: Deadline) -> None:
        from runner.display.x11.connection import Connection

        x = Connection(self.env, deadline)

        def pin_fonts() -> None:
            x.root.change_property(x.atom("RESOURCE_MANAGER"), x.atom("STRING"), 8, _RESOURCES)

        try:
            x.call(pin_fonts, deadline)
            while not x.call(lambda: x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK"), deadline):
                if manager.wait(deadline.within(0.005)) is not None or deadline.passed:
                    raise DidNotStart("openbox", manager, deadline)
        finally:
            x.close()


def _write_cookie(path: Path, number: int) -> None:
    # For this host by name, since python-xlib does not understand a wildcard entry.
    family_local = 256
    fields = (socket.gethostname().encode(), b"%d" % number, b"MIT-MAGIC-COOKIE-1", os.urandom(16))
    entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    path.touch(mode=0o600)
    path.write_bytes(struct.pack(">H", family_local) + entry)
