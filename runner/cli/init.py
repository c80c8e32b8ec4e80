"""recipe init"""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from runner.base.bundled import bundled
from runner.base.errors import Unavailable
from runner.base.project import Project

_LEFT_OUT = {"output", "__pycache__", ".recipe"}
_SCHEMA = "schemas/recipe.schema.json"
_SETTINGS = {"yaml.schemas": {f"./{_SCHEMA}": ["recipes/**/*.yaml", "!*.lock.yaml"]}}
_IGNORE_OUTPUT = b"/output/\n"


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Copy the examples into a folder, and set editors up. No file is overwritten."""
    try:
        files = [*_examples(), *_setup(folder)]
        written = [_write_new(folder / path, content) for path, content in files]
    except OSError as error:
        raise Unavailable(f"cannot write {error.filename}: {error.strerror}") from error
    Project(folder.resolve()).make_state()
    copied, existing = written.count(True), written.count(False)
    click.echo(
        f"copied {copied} files" + (f", and left {existing} that were there" if existing else "")
    )
    click.echo(f"next: recipe run {shlex.quote(str(folder / 'recipes' / 'invoice.yaml'))}")


def _examples() -> Iterator[tuple[Path, bytes]]:
    for name in ("recipes", "golden"):
        for source in sorted(bundled(name).rglob("*")):
            inside = source.relative_to(bundled(name))
            if source.is_file() and not _LEFT_OUT.intersection(inside.parts):
                yield name / inside, _schema_line(inside) + source.read_bytes()


def _schema_line(inside: Path) -> bytes:
    if inside.suffix != ".yaml" or inside.stem.endswith(".lock"):
        return b""
    return f"# yaml-language-server: $schema={'../' * len(inside.parts)}{_SCHEMA}\n".encode()


def _setup(folder: Path) -> Iterator[tuple[Path, bytes]]:
    yield Path(_SCHEMA), (bundled("schemas") / "recipe.schema.json").read_bytes()
    yield Path(".vscode/settings.json"), f"{json.dumps(_SETTINGS, indent=2)}\n".encode()
    ignore = Path("recipes/.gitignore")
    if (folder / ignore).is_file() and _IGNORE_OUTPUT not in (folder / ignore).read_bytes():
        yield Path("recipes/output/.gitignore"), b"*\n"
    else:
        yield ignore, _IGNORE_OUTPUT


def _write_new(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
