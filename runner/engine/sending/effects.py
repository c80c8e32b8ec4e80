"""The two verbs that need no app. They pass the same door as the rest, in a driver's place."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from runner.clock import Deadline
from runner.display.processes import Supervisor
from runner.drivers.actions import Action, Receipt
from runner.drivers.port import NoAnswer
from runner.engine.programs import check_program, last_words, start_program
from runner.errors import Failed, Unavailable


class Sender(Protocol):
    def prepare(self, action: Action, deadline: Deadline) -> None: ...

    def send(self, action: Action, deadline: Deadline) -> Receipt: ...


@dataclass(frozen=True, slots=True)
class Writer:
    path: Path
    value: object
    append: bool
    sheet: str | None

    def prepare(self, action: Action, deadline: Deadline) -> None:
        from runner.data.writing import check_writable

        check_writable(self.path, self.value, append=self.append, sheet=self.sheet)

    def send(self, action: Action, deadline: Deadline) -> Receipt:
        from runner.data.writing import write_file

        try:
            write_file(self.path, self.value, append=self.append, sheet=self.sheet)
        except Failed as error:
            # The write is atomic, so the file is known to be as it was.
            return Receipt(rejected="\n".join([error.message, *error.hints]))
        return Receipt()


@dataclass(frozen=True, slots=True)
class Launcher:
    supervisor: Supervisor
    folder: Path

    def prepare(self, action: Action, deadline: Deadline) -> None:
        check_program(action.items, self.folder)

    def send(self, action: Action, deadline: Deadline) -> Receipt:
        program = action.items[0]
        try:
            child = start_program(self.supervisor, action.items, self.folder)
        except Unavailable as error:
            return Receipt(rejected=error.message)
        try:
            code = child.wait(deadline)
            if code is None:
                raise NoAnswer(f"{program} was still running after {deadline}, and was stopped")
            if code < 0:
                raise Failed(f"{program} was killed by signal {-code}", *last_words(child))
            if code:
                lines = [f"{program} exited with code {code}", *last_words(child)]
                return Receipt(rejected="\n".join(lines))
            return Receipt(result=child.output().removesuffix("\n"))
        finally:
            child.stop()
