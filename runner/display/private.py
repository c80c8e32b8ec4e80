"""A desktop of the run's own: Xvfb, both message buses and a window manager."""

import os
import random
import select
import shlex
import shutil
import socket
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from runner.clock import Deadline
from runner.display.buses import Buses
from runner.display.desktop import Desktop
from runner.display.homes import furnish
from runner.display.installing import missing
from runner.display.processes import Child, Supervisor
from runner.errors import Unavailable

_SCREEN = "1440x900x24"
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
_LAUNCHER_FOLDERS = ("/usr/libexec", "/usr/lib/at-spi2-core", "/usr/lib/at-spi2", "/usr/lib")
# Outside a full session these keep an application waiting, or mount folders that then stay.
_REFUSED_SERVICES = ("org.freedesktop.portal.Desktop", "org.freedesktop.portal.Documents")


class PrivateDesktop(Desktop):
    private = True

    def __init__(self, supervisor: Supervisor, deadline: Deadline) -> None:
        super().__init__(supervisor)
        launcher = _check_installed()
        self._children: list[Child] = []
        self._folder = supervisor.temp_dir()
        self.env |= _SELF_CONTAINED | {
            "XAUTHORITY": str(self._folder / "Xauthority"),
            "XDG_RUNTIME_DIR": str(self._folder),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={quote(str(self._folder))}/bus",
        }
        self._own_env = furnish(self._folder / "home") | {
            "ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon"
        }
        try:
            self._start_server(deadline)
            config = Path(__file__).with_name("openbox.xml")
            manager = self._spawn(["openbox", "--sm-disable", "--config-file", str(config)])
            self._start_buses(launcher, deadline)
            self._await_manager(manager, deadline)
        except BaseException:
            self.close()
            raise

    @property
    def server_pid(self) -> int:
        return self._children[0].pid

    def alive(self) -> bool:
        return bool(self._children) and all(child.poll() is None for child in self._children)

    def close(self) -> None:
        while self._children:
            self._children.pop().stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _start_server(self, deadline: Deadline) -> None:
        # Left to choose, Xvfb starts at :0, and takes over the socket of a server that it cannot
        # see, such as the host's from inside a container.
        while True:
            number = random.SystemRandom().randrange(1000, 10000)
            files = [Path(f"/tmp/.X11-unix/X{number}"), Path(f"/tmp/.X{number}-lock")]
            if any(map(os.path.lexists, files)):
                continue
            self.env["DISPLAY"] = f":{number}"
            _write_cookie(Path(self.env["XAUTHORITY"]), number)
            argv = ["Xvfb", self.display, "-auth", self.env["XAUTHORITY"], "-nolisten", "tcp"]
            argv += ["-noreset", "-screen", "0", _SCREEN, "-dpi", "96", "-s", "0"]
            try:
                return self._start(argv, lambda fd: ["-displayfd", str(fd)], deadline, files)
            except Unavailable:
                if deadline.passed or "already running" not in self._children.pop().errors():
                    raise

    def _start_buses(self, launcher: str, deadline: Deadline) -> None:
        services = self._folder / "dbus-1/services"
        services.mkdir(parents=True, mode=0o700)
        commands = dict.fromkeys(_REFUSED_SERVICES, "/bin/false")
        commands["org.a11y.Bus"] = f"{shlex.quote(launcher)} --launch-immediately --a11y=1"
        for name, command in commands.items():
            content = f"[D-BUS Service]\nName={name}\nExec={command}\n"
            (services / f"{name}.service").write_text(content)
        argv = ["dbus-daemon", "--session", "--nofork", "--nosyslog"]
        argv += [f"--address={self.env['DBUS_SESSION_BUS_ADDRESS']}"]
        self._start(argv, lambda fd: [f"--print-address={fd}"], deadline)
        buses = Buses(self._supervisor, self.env, deadline)
        self.accessibility_bus = buses.accessibility_address()
        buses.reach_registry(self.accessibility_bus)

    def _await_manager(self, manager: Child, deadline: Deadline) -> None:
        from runner.display.x11.connection import Connection

        x = Connection(self.env, deadline)

        def pin_fonts() -> None:
            x.root.change_property(x.atom("RESOURCE_MANAGER"), x.atom("STRING"), 8, _RESOURCES)

        try:
            x.call(pin_fonts, deadline)
            while not x.call(lambda: x.numbers(x.root, "_NET_SUPPORTING_WM_CHECK"), deadline):
                if manager.wait(deadline.within(0.005)) is not None or deadline.passed:
                    raise _did_not_start("openbox", manager, deadline)
        finally:
            x.close()

    def _start(
        self,
        argv: list[str],
        report_to: Callable[[int], list[str]],
        deadline: Deadline,
        leaves: Sequence[Path] = (),
    ) -> None:
        """Start a program that writes a line to a given descriptor once it is ready."""
        reader, writer = os.pipe()
        with os.fdopen(reader, "rb", buffering=0) as report:
            try:
                child = self._spawn(argv + report_to(writer), [writer], leaves)
            finally:
                os.close(writer)
            poller = select.poll()
            poller.register(report, select.POLLIN)
            while poller.poll(deadline.remaining * 1000) and (part := report.read(1024)):
                if part.endswith(b"\n"):
                    return
        child.wait(deadline.within(2))
        raise _did_not_start(argv[0], child, deadline)

    def _spawn(
        self, argv: list[str], pass_fds: Sequence[int] = (), leaves: Sequence[Path] = ()
    ) -> Child:
        env = self.env | self._own_env
        child = self._supervisor.spawn(
            argv, cwd=self._folder, env=env, pass_fds=pass_fds, leaves=leaves
        )
        self._children.append(child)
        return child


def _check_installed() -> str:
    """Gives the path of the accessibility bus's launcher, which is on nobody's PATH."""
    for program in ("Xvfb", "dbus-daemon", "dbus-send", "openbox"):
        if not shutil.which(program):
            raise missing(program)
    folders = os.pathsep.join((*os.get_exec_path(), *_LAUNCHER_FOLDERS))
    if launcher := shutil.which("at-spi-bus-launcher", path=folders):
        return launcher
    raise missing("at-spi-bus-launcher")


def _write_cookie(path: Path, number: int) -> None:
    # For this host by name, since python-xlib does not understand a wildcard entry.
    family_local = 256
    fields = (socket.gethostname().encode(), b"%d" % number, b"MIT-MAGIC-COOKIE-1", os.urandom(16))
    entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    path.touch(mode=0o600)
    path.write_bytes(struct.pack(">H", family_local) + entry)


def _did_not_start(program: str, child: Child, deadline: Deadline) -> Unavailable:
    code = child.poll()
    what = f"was not ready in {deadline}" if code is None else f"exited with code {code}"
    said = child.errors().strip().splitlines()[-8:]
    return Unavailable(f"the private desktop did not start: {program} {what}", *said)
