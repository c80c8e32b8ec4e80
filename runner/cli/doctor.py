"""recipe doctor"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from runner.base.errors import Status
from runner.cli.output import print_json

if TYPE_CHECKING:
    from runner.drivers.findings import Finding

_COLOURS = {"ok": "green", "missing": "red", "untried": "yellow", "note": "yellow"}


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the findings as an object.")
def command(as_json: bool) -> int:
    """Try what a run needs, and say how to install what is missing."""
    from runner.doctor import examine, install_command

    findings = []
    for finding in examine():
        findings.append(finding)
        if not as_json:
            _show(finding)
    gaps = [finding.part for finding in findings if finding.state == "missing"]
    status = Status.UNAVAILABLE if gaps else Status.PASSED
    install = install_command(findings)
    if as_json:
        parts = {finding.part: finding.to_json() for finding in findings}
        result = {"status": status.value, "exit_code": status.exit_code}
        print_json(result | {"parts": parts, "install": install})
    elif gaps:
        click.echo(f"\nnot ready: {', '.join(gaps)}")
        if install:
            click.echo(f"on Debian or Ubuntu, to install all that is named above:\n  {install}")
    else:
        click.echo("\nready to run recipes")
    return status.exit_code


def _show(finding: Finding) -> None:
    from runner.base.text import printable

    state = click.style(f"{finding.state:<9}", fg=_COLOURS[finding.state])
    first, *rest = printable("\n".join((finding.message, *finding.hints))).splitlines()
    click.echo(f"{state}{finding.part:<15}{first}")
    for line in rest:
        click.echo(f"{'':24}{line}")
