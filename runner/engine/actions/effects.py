"""The two verbs that need no app. They pass the same door as the rest, in a driver's place."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from runner.base.clock import Deadline
from runner.base.errors import Failed, Unavailable
from runner.drivers.driver import NoAnswer
from runner.engine.programs import check_program, output_tail, start_program
from runner.process.supervisor import Supervisor
from runner.ui.actions import Action, ActionResult


class ActionExecutor(Protocol):
    def prepare(self, action: Action, deadline: Deadline) -> None: ...

    def send(self, action: Action, deadline: Deadline) -> ActionResult: ...


@dataclass(frozen=True, slots=True)
class FileWriter:
    path: Path
    value: object
    append: bool
    sheet: str | None

    def prepare(self, action: Action, deadline: Deadline) -> None:
        from runner.data.writing import check_writable

        check_writable(self.path, self.value, append=self.append, sheet=self.sheet)

    def send(self, action: Action, deadline: Deadline) -> ActionResult:
        from runner.data.writing import write_file

        try:
            write_file(self.path, self.value, append=self.append, sheet=self.sheet)
        except Failed as error:
            # The write is atomic, so the file is known to be as it was.
            return ActionResult(rejected="\n".join([error.message, *error.hints]))
        return ActionResult()


@dataclass(frozen=True, slots=True)
class ProgramRunner:
    supervisor: Supervisor
    folder: Path

    def prepare(self, action: Action, deadline: Deadline) -> None:
        check_program(action.items, self.folder)

    def send(self, action: Action, deadline: Deadline) -> ActionResult:
        program = action.items[0]
        try:
            child = start_program(self.supervisor, action.items, self.folder)
        except Unavailable as error:
            return ActionResult(rejected=error.message)
        try:
            code = child.wait(deadline)
            if code is None:
                raise NoAnswer(f"{program} was still running after {deadline}, and was stopped")
            if code < 0:
                raise Failed(f"{program} was killed by signal {-code}", *output_tail(child))
            if code:
                lines = [f"{program} exited with code {code}", *output_tail(child)]
                return ActionResult(rejected="\n".join(lines))
            return ActionResult(result=child.output().removesuffix("\n"))
        finally:
            child.stop()
