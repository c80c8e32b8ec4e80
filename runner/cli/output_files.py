"""`--junit` and `--results` replace only what an earlier run wrote there."""

from collections.abc import Iterable
from pathlib import Path

import click

from runner.base.errors import Invalid
from runner.cli.options import FILE

_JUNIT_HEAD_BYTES = 2000


def _check_junit_path(path: Path) -> None:
    """Raises if the file holds something else, such as a recipe or its data."""
    try:
        if not path.is_file():
            return
        with path.open("rb") as file:
            head = file.read(_JUNIT_HEAD_BYTES)
    except OSError as error:
        raise Invalid(f"--junit {path} cannot be read: {error.strerror}") from error
    if head.strip() and not (head.lstrip().startswith(b"<") and b"<testsuite" in head):
        raise Invalid(
            f"--junit would write over {path}, which is no JUnit file", "name another file"
        )


def _junit_path(
    context: click.Context, parameter: click.Parameter, path: Path | None
) -> Path | None:
    if path:
        _check_junit_path(path)
    return path


junit_option = click.option("--junit", type=FILE, callback=_junit_path, help="Write JUnit XML.")


def check_not_among(path: Path, flag: str, others: Iterable[tuple[Path, str]]) -> None:
    """`others` has files that the batch uses, each with what it is."""
    for other, what in others:
        is_same = path.exists() and other.exists() and path.samefile(other)
        if is_same or path.resolve() == other.resolve():
            raise Invalid(f"{flag} would write over {other}, {what}", "name another file")
