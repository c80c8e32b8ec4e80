"""recipe record"""

import re
from pathlib import Path

import click

from runner.base.errors import Failed, Invalid
from runner.cli.options import FILE, url_or_command


@click.command()
@click.argument("what", nargs=-1, required=True, metavar="URL | -- COMMAND")
@click.option("-o", "--output", type=FILE, help="A new file. By default, standard output.")
@click.option("--display", default="current", metavar="current|:N", help="Where the app appears.")
def command(what: tuple[str, ...], output: Path | None, display: str) -> None:
    """Watch you work in a page or a program, and write the recipe."""
    from runner.evidence.console import Console
    from runner.recorder.session import record

    if not re.fullmatch(r"current|:\d{1,5}(\.\d)?", display):
        raise Invalid(f'the display is "{display}", and must be current or like :1')
    url, argv = url_or_command(what)
    console = Console()
    count = record(
        url, argv, display=display, output=output, say=lambda line: console.say((line, ""))
    )
    if not count:
        raise Failed("nothing was done in the app, so no recipe was written")
    if output:
        console.say((f"wrote {count} step{'s' * (count > 1)}; next: recipe run {output}", "bold"))
