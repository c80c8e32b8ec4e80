"""recipe inspect"""

from pathlib import Path

import click

from runner.base.errors import Invalid
from runner.cli.options import FILE, url_or_command
from runner.cli.output import print_json
from runner.ui.roles import ROLES


@click.command()
@click.argument("what", nargs=-1, required=True, metavar="URL | -- COMMAND")
@click.option("--filter", "text", default="", help="Only elements that show this text.")
@click.option("--role", type=click.Choice(sorted(ROLES)), metavar="ROLE", help="Only this role.")
@click.option("--limit", type=click.IntRange(1), default=300, help="At most this many elements.")
@click.option("--picture", type=FILE, help="Write a PNG with the controls numbered.")
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")
@click.option("--display", default="private", metavar="private|current|:N", help="For a COMMAND.")
def command(
    what: tuple[str, ...],
    text: str,
    role: str | None,
    limit: int,
    picture: Path | None,
    as_json: bool,
    display: str,
) -> None:
    """Print a screen as an outline, with a target ready to paste for each control."""
    from runner.authoring.inspector import inspect, numbered_picture, opened
    from runner.base.clock import Deadline
    from runner.base.files import write_atomically
    from runner.base.text import printable
    from runner.engine import interrupts
    from runner.evidence.screenshots import png
    from runner.session.hosts import DriverHosts

    url, argv = url_or_command(what)
    with interrupts.handled(), DriverHosts(display) as hosts, opened(url, argv, hosts) as driver:
        inspection = inspect(driver, text=text, role=role, limit=limit)
        shot = driver.picture(None, Deadline.after(10)) if picture else None
    if as_json:
        print_json([line.to_json() for line in inspection.lines])
    else:
        click.echo(printable(str(inspection)) or "nothing matches")
    if picture and shot:
        try:
            write_atomically(picture, png(numbered_picture(shot, inspection)))
        except OSError as error:
            raise Invalid(f"cannot write {picture}: {error.strerror}") from error
