"""`move`, `copy`, `zip` and `unzip`. None of them overwrites anything."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.base.text import shorten
from runner.data import file_moves
from runner.language import templates
from runner.language.keys import TEXT, Key, ref
from runner.language.plan import Template
from runner.language.verbs import Access
from runner.steps.verb_spec import Arguments, VerbSpec
from runner.ui.actions import Action, ActionResult

_SOURCE = Key("move, copy: the file or folder.", TEXT)
_TARGET = Key("move, copy: the new path, or a folder that ends in /.", TEXT)


@dataclass(frozen=True, slots=True)
class FileOperation:
    check: Callable[[], object]
    # Raises `Failed` only if it has left everything as it was. Returns what `as` stores.
    perform: Callable[[Deadline], object]

    def prepare(self, action: Action, deadline: Deadline) -> None:
        with file_moves.explained():
            self.check()

    def send(self, action: Action, deadline: Deadline) -> ActionResult:
        try:
            return ActionResult(result=self.perform(deadline))
        except Failed as error:
            return ActionResult(rejected="\n".join([error.message, *error.hints]))
        except OSError as error:
            why = f"{error.filename} cannot be removed after it was copied: {error.strerror}"
            raise Failed(why) from error


def _transfer(how: Callable[[Path, Path, Deadline], None], arguments: Arguments) -> FileOperation:
    source = arguments.path("file")
    with file_moves.explained():
        target = _new_path(source, arguments)

    def perform(deadline: Deadline) -> str:
        how(source, target, deadline)
        return str(target)

    return FileOperation(partial(file_moves.check_transfer, source, target), perform)


def _new_path(source: Path, arguments: Arguments) -> Path:
    to, written = arguments.path("to"), arguments.text("to")
    if source.name == "..":
        raise Failed(f"{source} does not end in the name of a file or folder")
    # Were it enough that a folder exists, a second run would put one folder inside the other.
    if written.endswith("/") or (to.is_dir() and not source.is_dir()):
        return to / source.name
    if source.suffix and not to.suffix and source.is_file():
        raise Failed(
            f"{written} could be a new folder, or the new name of {source.name}",
            f"Write to: {written}/ for a folder, or give the name an extension.",
        )
    return to


def _zip(arguments: Arguments) -> FileOperation:
    from runner.data import archives

    sources, target = _paths_to_zip(arguments), arguments.path("to")
    if arguments.text("to").endswith("/"):
        raise Failed("zip needs the archive's name in to, such as out/invoices.zip")

    def check() -> None:
        archives.entries_to_zip(sources)
        file_moves.check_free(target)

    def perform(deadline: Deadline) -> str:
        archives.make_zip(sources, target, deadline)
        return str(target)

    return FileOperation(check, perform)


def _paths_to_zip(arguments: Arguments) -> list[Path]:
    context, written = arguments.context, arguments.options["file"]
    if isinstance(written, Template) and templates.is_lone(written):
        # It may give a list. A value that is a whole path may lead anywhere, as in any step.
        written = arguments.items("file")
    paths = [context.path(each) for each in (written if isinstance(written, tuple) else [written])]
    if not paths:
        raise Failed("the list in file is empty")
    return paths


def _unzip(arguments: Arguments) -> FileOperation:
    from runner.data import archives

    source, folder = arguments.path("file"), arguments.path("to")
    return FileOperation(
        partial(archives.check_unzip, source, folder),
        lambda deadline: [str(path) for path in archives.unzip(source, folder, deadline)],
    )


def _action(arguments: Arguments) -> Action:
    text = f"{', '.join(arguments.items('file'))} to {arguments.text('to')}"
    return Action(verb=arguments.verb, text=text)


def _verb(
    name: str, executor: Callable[[Arguments], FileOperation], file: Key, to: Key
) -> VerbSpec:
    return VerbSpec(
        name=name,
        access=Access.AUTHOR,
        needs=("file", "to"),
        takes=("as",),
        options={"file": file, "to": to},
        requires=None,
        summarize=lambda action: shorten(action.text, 300),
        build=_action,
        executor=executor,
        title=lambda arguments: {"text": arguments.options["file"], "to": arguments.options["to"]},
    )


VERBS = [
    _verb("move", partial(_transfer, file_moves.move), _SOURCE, _TARGET),
    _verb("copy", partial(_transfer, file_moves.copy), _SOURCE, _TARGET),
    _verb(
        "zip",
        _zip,
        Key("zip: a file or a folder, or a list of them.", ref("texts")),
        Key("zip: the new archive.", TEXT),
    ),
    _verb("unzip", _unzip, Key("unzip: the archive.", TEXT), Key("unzip: the folder.", TEXT)),
]
