"""`--each`: columns meet inputs, and every row is checked before the first one starts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from runner.base.errors import Failed, Invalid
from runner.base.secrets import HIDDEN, Secrets
from runner.data.notes import add_note
from runner.data.numbers import quoted
from runner.data.reading import read_table
from runner.data.tables import Table, column_key
from runner.engine.inputs import bind_inputs
from runner.language.plan import Plan

_MOST_PROBLEMS = 20
_FLAG_EXAMPLES = {
    "sheet": "--sheet March",
    "separator": "--separator semicolon",
    "encoding": "--encoding cp1250",
    "header_row": "--header-row 3 or --header-row 1,2",
    "totals": "--totals drop or --totals keep",
}


class InputRows:
    def __init__(self, path: Path, plan: Plan, options: Mapping[str, str]) -> None:
        self._path = path
        self._plan = plan
        try:
            self.table: Table = read_table(path, columns=list(plan.inputs), **options)
        except Failed as error:
            raise Invalid(error.message, *error.hints, *_as_flags(error.hints)) from error
        self.columns = self._columns()

    def checked(
        self, pairs: Mapping[str, object], defaults: Mapping[str, object]
    ) -> list[tuple[int, dict[str, object], dict[str, str]]]:
        """For each row: its line, its inputs, and its cells with no secret in them."""
        for name in pairs.keys() & self.columns.keys():
            raise Invalid(
                f'-i {name} names the column "{self.columns[name]}" of {self._path}',
                "leave out the -i, or take that column out of the file",
            )
        self._check_unfed_inputs({*pairs, *defaults})
        checked, problems = [], []
        for line, row in zip(self.table.lines, self.table.rows, strict=True):
            given, secrets = {**defaults, **dict(self._inputs(row)), **pairs}, Secrets()
            try:
                bind_inputs(self._plan, given, secrets)
            except Invalid as error:
                problems.append((line, error))
            checked.append((line, given, self._shown(row, secrets)))
        if problems:
            raise self._refusal(problems)
        return checked

    def _inputs(self, row: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """An empty cell is empty text; for any other type it is no value."""
        for name, column in self.columns.items():
            if row[column].strip() or self._plan.inputs[name].type == "string":
                yield name, row[column]

    def _shown(self, row: Mapping[str, str], secrets: Secrets) -> dict[str, str]:
        hidden = {column for name, column in self.columns.items() if self._plan.inputs[name].secret}
        return {key: HIDDEN if key in hidden else secrets.redact(cell) for key, cell in row.items()}

    def _columns(self) -> dict[str, str]:
        columns = {}
        for name in self._plan.inputs:
            alike = [each for each in self.table.header if column_key(each) == column_key(name)]
            twins = [each for each in self.table.header if alike and each == f"{alike[0]} 2"]
            if len(alike + twins) > 1 and column_key(f"{name}2") not in map(
                column_key, self._plan.inputs
            ):
                raise Invalid(
                    f"{self._path} has more than one column for the input {name}",
                    f"rename or remove one of those headed {alike[0]}",
                )
            if alike:
                columns[name] = alike[0]
        if not columns:
            raise Invalid(
                f"no column of {self._path} is an input of {self._plan.path.name}",
                f"the inputs: {', '.join(self._plan.inputs) or 'none'}",
                # Its first row is not quoted, since it may be data and hold a password.
                "check that the file has a header row that names them",
            )
        return columns

    def _check_unfed_inputs(self, given: set[str]) -> None:
        """A misspelt header would otherwise give every row the input's default, silently."""
        spare = {column_key(c): c for c in self.table.header if c not in self.columns.values()}
        for name, declared in self._plan.inputs.items():
            if name in self.columns or name in given or not spare:
                continue
            missing = f"{self._path} has no column for the input {name}"
            if close := get_close_matches(column_key(name), spare, 1, 0.85):
                # What looks like the name of a secret may be the secret: Password1.
                column = "one with a similar name" if declared.secret else quoted(spare[close[0]])
                raise Invalid(
                    f"{missing}, but has {column}",
                    f"rename it to {name}; or, if it is something else, give -i {name}=VALUE",
                )
            longer = [column for key, column in spare.items() if column_key(name) in key]
            if not declared.secret:
                unused = f"the column {quoted(longer[0])}" if longer else "one of the other columns"
                add_note(
                    f"{missing}, so every row gets the same value. If {unused} is meant, "
                    f"rename it to {name}. If not, -i {name}=VALUE confirms it."
                )

    def _refusal(self, problems: list[tuple[int, Invalid]]) -> Invalid:
        (line, first), *others = problems
        hints = list(first.hints)
        if all(error.message == first.message for _, error in others) and len(others) > 3:
            hints.append(f"and the same in {len(others)} more rows")
        else:
            hints += [
                f"{self._path}:{at}: {error.message}" for at, error in others[:_MOST_PROBLEMS]
            ]
            if len(others) > _MOST_PROBLEMS:
                hints.append(f"and {len(others) - _MOST_PROBLEMS} more rows")
        return Invalid(f"{self._path}:{line}: {first.message}", *hints, "no row was started")


def _as_flags(hints: Sequence[str]) -> list[str]:
    """The reader's advice names the keys of a recipe."""
    named = [key for key in _FLAG_EXAMPLES if re.search(rf"\b{key}\b", " ".join(hints))]
    flags = ", ".join(_FLAG_EXAMPLES[key] for key in named)
    return [f"with --each, give that as a flag, such as {flags}"] if named else []
