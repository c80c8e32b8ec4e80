"""recipe desktop"""

import sys

import click

from runner.base.errors import Status, Unavailable
from runner.cli.output import print_json


@click.group()
def command() -> None:
    """Keep a private desktop that outlives a run, for --display."""
    if sys.platform != "linux":
        raise Unavailable("a private desktop needs Linux", "browser apps work on this system")


@command.command()
def start() -> None:
    """Start the desktop, unless it runs already, and print its display."""
    from runner.display.persistent import client

    desktop, is_new = client.start()
    click.echo(desktop.display)
    state = "started" if is_new else "already running"
    click.echo(f"{state}; to use it: recipe run --display {desktop.display} RECIPE", err=True)


@command.command()
@click.option("--json", "as_json", is_flag=True, help="Print an object.")
def status(as_json: bool) -> int:
    """Say whether the desktop runs. Exits with 5 if it does not."""
    from runner.display.persistent import client

    desktop = client.status()
    facts = ("display", "started", "restarts", "keeper_pid", "server_pid")
    if as_json:
        print_json({"running": bool(desktop)} | {n: getattr(desktop, n, None) for n in facts})
    elif desktop:
        restarts = f"; restarts: {desktop.restarts}" if desktop.restarts else ""
        click.echo(f"running on {desktop.display} since {desktop.started}{restarts}")
    else:
        click.echo("not running; to start it: recipe desktop start")
    return (Status.PASSED if desktop else Status.UNAVAILABLE).exit_code


@command.command("exec", context_settings={"allow_interspersed_args": False})
@click.argument("argv", nargs=-1, required=True, metavar="-- COMMAND [ARGUMENT]...")
def execute(argv: tuple[str, ...]) -> int:
    """Run a command on the desktop, and exit with its code."""
    from runner.display.persistent import client

    return client.execute(argv)


@command.command()
def stop() -> None:
    """End the desktop and everything that exec started on it."""
    from runner.display.persistent import client

    click.echo("stopped" if client.stop() else "not running", err=True)
