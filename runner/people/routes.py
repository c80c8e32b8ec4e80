"""Which way questions go."""

from runner.people.questions import Route
from runner.people.terminal import TerminalRoute, has_terminal

ROUTES = ("terminal", "web")


def route_named(name: str | None) -> Route | None:
    """With no name, the terminal if there is one."""
    if name == "web":
        from runner.people.web import WebRoute

        return WebRoute()
    return TerminalRoute() if name or has_terminal() else None
