"""recipe init"""

import shutil
from pathlib import Path

import click

from runner.bundled import bundled
from runner.errors import Unavailable
from runner.project import Project

_LEFT_OUT = {"output", "__pycache__", ".recipe"}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Copy the examples into a folder. No file is overwritten."""
    copied = kept = 0
    try:
        for source, destination in _examples(folder):
            if destination.exists():
                kept += 1
                continue
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, destination)
            copied += 1
    except OSError as error:
        raise Unavailable(f"cannot write {error.filename}: {error.strerror}") from None
    Project(folder.resolve()).make_state()
    click.echo(f"copied {copied} files" + (f", and left {kept} that were there" if kept else ""))
    click.echo(f"next: recipe run {folder / 'recipes' / 'invoice.yaml'}")


def _examples(folder: Path) -> list[tuple[Path, Path]]:
    pairs = []
    for name in ("recipes", "golden"):
        for source in sorted(bundled(name).rglob("*")):
            inside = source.relative_to(bundled(name))
            if source.is_file() and not _LEFT_OUT.intersection(inside.parts):
                pairs.append((source, folder / name / inside))
    return pairs
