"""`write`: put a value into a file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.language.keys import BOOLEAN, TEXT, Key, KeyForm
from runner.language.verbs import Access, ValueForm
from runner.steps.verb_spec import Arguments, VerbSpec
from runner.ui.actions import Action, ActionResult

_TEXT_OPTIONS = ("sheet", "encoding", "totals")
_OPTIONS = {
    "file": Key("write: the file. Its extension chooses CSV, TSV, XLSX, JSON or text.", TEXT),
    "append": Key("write: add to the file, matching columns by header.", BOOLEAN, KeyForm.BOOLEAN),
    "sheet": Key("write: the worksheet of an XLSX file.", TEXT),
    "encoding": Key("write: of a text file. With utf-8-sig, Excel opens a CSV correctly.", TEXT),
    "totals": Key(
        "write: keep appends below a last row that looks like a total.", {"enum": ["keep"]}
    ),
}


@dataclass(frozen=True, slots=True)
class FileWriter:
    path: Path
    value: object
    append: bool
    options: Mapping[str, str]

    def prepare(self, action: Action, deadline: Deadline) -> None:
        from runner.data.writing import check_writable

        check_writable(self.path, self.value, append=self.append, **self.options)

    def send(self, action: Action, deadline: Deadline) -> ActionResult:
        from runner.data.writing import write_file

        try:
            write_file(self.path, self.value, append=self.append, **self.options)
        except Failed as error:
            # The write is atomic, so the file is known to be as it was.
            return ActionResult(rejected="\n".join([error.message, *error.hints]))
        return ActionResult()


def _writer(arguments: Arguments) -> FileWriter:
    return FileWriter(
        path=arguments.path("file"),
        value=arguments.context.scope.render(arguments.value),
        append=bool(arguments.options.get("append")),
        options={key: arguments.text(key) for key in _TEXT_OPTIONS if key in arguments.options},
    )


VERBS = [
    VerbSpec(
        name="write",
        access=Access.AUTHOR,
        needs=("file", "value"),
        takes=("append", *_TEXT_OPTIONS),
        options=_OPTIONS,
        value=ValueForm.DATA,
        requires=None,
        summarize=lambda action: action.text,
        build=lambda arguments: Action(verb="write", text=arguments.text("file")),
        executor=_writer,
        title=lambda arguments: arguments.options["file"],
    )
]
