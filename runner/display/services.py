"""The programs that make up a desktop, which start one by one and stop together."""

import os
import select
import shlex
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.display.home_folder import create_home
from runner.process.install_hints import missing
from runner.process.supervisor import ChildProcess, Supervisor

_LAUNCHER_FOLDERS = ("/usr/libexec", "/usr/lib/at-spi2-core", "/usr/lib/at-spi2", "/usr/lib")
# Outside a full session these keep an application waiting, or mount folders that then stay.
_REFUSED = ("org.freedesktop.portal.Desktop", "org.freedesktop.portal.Documents")


class DidNotStart(Unavailable):
    def __init__(self, program: str, child: ChildProcess, deadline: Deadline) -> None:
        code = child.poll()
        what = f"was not ready in {deadline}" if code is None else f"exited with code {code}"
        said = child.errors().strip().splitlines()[-8:]
        super().__init__(f"the desktop did not start: {program} {what}", *said)


class Services:
    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor = supervisor
        self._children: list[ChildProcess] = []
        self.folder = supervisor.temp_dir()
        # What leads a program to the session bus.
        self.env = {
            "XDG_RUNTIME_DIR": str(self.folder),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={quote(str(self.folder))}/bus",
        }
        self._home = create_home(self.folder / "home")

    def spawn(
        self,
        argv: list[str],
        env: Mapping[str, str],
        pass_fds: Sequence[int] = (),
        leaves: Sequence[Path] = (),
    ) -> ChildProcess:
        try:
            child = self._supervisor.spawn(
                argv, cwd=self.folder, env={**env, **self._home}, pass_fds=pass_fds, leaves=leaves
            )
        except FileNotFoundError as error:
            raise missing(argv[0]) from error
        self._children.append(child)
        return child

    def start(
        self,
        command: Callable[[int], list[str]],
        env: Mapping[str, str],
        deadline: Deadline,
        leaves: Sequence[Path] = (),
    ) -> ChildProcess:
        """Wait until the program writes a line to the descriptor that `command` is given."""
        reader, writer = os.pipe()
        argv = command(writer)
        with os.fdopen(reader, "rb", buffering=0) as report:
            try:
                child = self.spawn(argv, env, [writer], leaves)
            finally:
                os.close(writer)
            poller = select.poll()
            poller.register(report, select.POLLIN)
            while poller.poll(deadline.remaining * 1000) and (part := report.read(1024)):
                if part.endswith(b"\n"):
                    return child
        child.wait(deadline.within(2))
        failure = DidNotStart(argv[0], child, deadline)
        self._children.pop().stop()
        raise failure

    def start_session_bus(self, env: Mapping[str, str], deadline: Deadline) -> None:
        """It starts the accessibility bus when first asked for it."""
        commands = {name: ["/bin/false"] for name in _REFUSED}
        commands["org.a11y.Bus"] = [_find_launcher(), "--launch-immediately", "--a11y=1"]
        folder = self.folder / "dbus-1/services"
        folder.mkdir(parents=True, mode=0o700)
        for name, command in commands.items():
            line = shlex.join(command)
            (folder / f"{name}.service").write_text(f"[D-BUS Service]\nName={name}\nExec={line}\n")
        argv = ["dbus-daemon", "--session", "--nofork", "--nosyslog"]
        argv += [f"--address={self.env['DBUS_SESSION_BUS_ADDRESS']}"]
        # The other choice, dbus-broker, starts services only through systemd.
        env = {**env, "ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon"}
        self.start(lambda fd: [*argv, f"--print-address={fd}"], env, deadline)

    def alive(self) -> bool:
        return bool(self._children) and all(child.poll() is None for child in self._children)

    def stop(self) -> None:
        while self._children:
            self._children.pop().stop()
        shutil.rmtree(self.folder, ignore_errors=True)


def _find_launcher() -> str:
    folders = os.pathsep.join((*os.get_exec_path(), *_LAUNCHER_FOLDERS))
    if launcher := shutil.which("at-spi-bus-launcher", path=folders):
        return launcher
    raise missing("at-spi-bus-launcher")
