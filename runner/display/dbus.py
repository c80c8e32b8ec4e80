"""Asking a desktop's two message buses: the session's, and the one for accessibility."""

from collections.abc import Mapping

from runner.base.clock import Deadline
from runner.base.errors import Unavailable
from runner.process.install_hints import missing
from runner.process.supervisor import Supervisor


class Buses:
    """Each question also starts the service that answers it, and waits until that is ready."""

    def __init__(self, supervisor: Supervisor, env: Mapping[str, str], deadline: Deadline) -> None:
        self._supervisor, self._env, self._deadline = supervisor, env, deadline

    def accessibility_address(self) -> str:
        session = self._env["DBUS_SESSION_BUS_ADDRESS"]
        return self._ask(session, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")

    def reach_registry(self, address: str) -> None:
        """The registry is the service that lists the accessible applications."""
        self._ask(
            address,
            "org.a11y.atspi.Registry",
            "/org/a11y/atspi/accessible/root",
            "org.a11y.atspi.Accessible.GetRole",
        )

    def _ask(self, bus: str, service: str, path: str, method: str) -> str:
        argv = ["dbus-send", f"--bus={bus}", "--print-reply=literal", f"--dest={service}"]
        try:
            child = self._supervisor.spawn([*argv, path, method], env=self._env)
        except FileNotFoundError as error:
            raise missing("dbus-send") from error
        try:
            code = child.wait(self._deadline)
        finally:
            child.stop()
        if code is None:
            raise Unavailable(f"{service} did not answer in {self._deadline}")
        if code:
            raise Unavailable(f"{service} cannot be reached: {child.errors().strip()}")
        return child.output().strip()
