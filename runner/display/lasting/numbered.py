"""A private desktop that comes back on the number that it had."""

import os
from contextlib import suppress
from pathlib import Path

from runner.clock import Deadline
from runner.display.private import PrivateDesktop, _write_cookie
from runner.display.processes import Child, Supervisor
from runner.display.services import DidNotStart


class NumberedDesktop(PrivateDesktop):
    def __init__(self, wanted: str | None, supervisor: Supervisor, deadline: Deadline) -> None:
        self._wanted = wanted
        super().__init__(supervisor, deadline)

    def _start_server(self, deadline: Deadline) -> Child:
        if self._wanted:
            number = int(self._wanted[1:])
            files = [Path(f"/tmp/.X11-unix/X{number}"), Path(f"/tmp/.X{number}-lock")]
            if not any(map(os.path.lexists, files)):
                self.env["DISPLAY"] = self._wanted
                _write_cookie(Path(self.env["XAUTHORITY"]), number)
                with suppress(DidNotStart):
                    return self._services.start(self._command, self.env, deadline, files)
        return super()._start_server(deadline)

    def _command(self, fd: int) -> list[str]:
        return [
            *(self.server, self.display, "-auth", self.env["XAUTHORITY"], "-nolisten", "tcp"),
            *("-noreset", *self._server_options()[0], "-dpi", "96", "-s", "0"),
            *("-displayfd", str(fd)),
        ]
