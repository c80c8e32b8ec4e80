"""The inputs that a command line gives: `-i`, and the file of `--inputs`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runner.base.errors import Invalid, RunnerError
from runner.cli.options import split_pairs
from runner.data.notes import reading_notes
from runner.evidence.console import Console
from runner.language.plan import Plan


class GivenInputs:
    def __init__(self, flags: dict[str, Any]) -> None:
        self.pairs = dict(split_pairs(flags["pairs"], "-i", "NAME=VALUE"))
        self._file: Path | None = flags["inputs_file"]
        self._is_env = self._file is not None and ".env" in (self._file.suffix, self._file.name[:4])
        with reading_notes() as self.notes:
            self._from_file = self._read(self._file) if self._file else {}
        print_notes(self.notes)

    def for_plan(self, plan: Plan) -> dict[str, object]:
        return self.from_file_for(plan) | self.pairs

    def from_file_for(self, plan: Plan) -> dict[str, object]:
        return self.from_file({name: each.env for name, each in plan.inputs.items()})

    def from_file(self, variables: Mapping[str, str | None]) -> dict[str, object]:
        """A .env file serves other programs too, so its unknown names are no error."""
        if not self._is_env:
            return dict(self._from_file)
        values = {}
        for name, variable in variables.items():
            for spelling in (name.upper(), variable, name):
                if spelling and spelling in self._from_file:
                    values[name] = self._from_file[spelling]
        return values

    def _read(self, path: Path) -> Mapping[str, object]:
        try:
            data = self._load(path)
        except RunnerError as error:
            if self._is_env or not path.is_file():
                raise Invalid(error.message, *error.hints) from error
            # The reader's own message may quote the line, and the line may hold a secret.
            raise Invalid(
                f"{_place_of(error, path)}: this cannot be read as a file of inputs",
                "look for a missing comma or quote, a name given twice, or a tab;",
                "and put quotes round a value that has any of : # @ * & ! % ` { [",
            ) from error
        if not isinstance(data, Mapping):
            raise Invalid(f"{path} must map each input's name to its value")
        return {name: value for name, value in data.items() if value is not None}

    def _load(self, path: Path) -> object:
        from runner.data.dotenv import read_env_file
        from runner.data.reading import read_json
        from runner.language.yaml_loader import load_data

        if self._is_env:
            return read_env_file(path)
        return read_json(path) if path.suffix.lower() == ".json" else load_data(path)


def print_notes(notes: list[str]) -> None:
    """For files that are read before any run has started."""
    for note in notes:
        Console().say((f"warning: {note}", "yellow"))


def _place_of(error: RunnerError, path: Path) -> str:
    """The file, with the line if the error names one."""
    if error.at:
        return f"{path}:{error.at.line}"
    found = re.search(r"(?:line |:)(\d+)", error.message.removeprefix(str(path)))
    return f"{path}:{found[1]}" if found else str(path)
