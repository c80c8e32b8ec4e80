"""A recipe's apps: each is started at first use, with its server, and stopped at the end."""

from __future__ import annotations

import socket
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed, RunnerError, Unavailable
from runner.base.files import from_folder
from runner.drivers.driver import Driver
from runner.engine import pause_checks
from runner.engine.context import RunContext
from runner.engine.programs import output_tail, start_program
from runner.engine.scope import Scope
from runner.evidence.events import AppStarted, Notice
from runner.guard import app_allowlist
from runner.guard.policy import GuardFinding
from runner.language.plan import App, Plan
from runner.process.supervisor import ChildProcess
from runner.ui.app_configs import BrowserConfig, DesktopConfig


class AppInstance:
    def __init__(self, spec: App, scope: Scope, folder: Path, run: RunContext) -> None:
        self.name = spec.name
        self.spec = spec
        self.scope = scope
        # A browser app's own address, once it has started.
        self.url: str | None = None
        # For each `dismiss`: the handle clicked last, which may be fading out, and in which step.
        self.dismissed: dict[int, tuple[str, int]] = {}
        self.dismissing = False
        # Whether the last action was a trusted one, and the address that such actions led to.
        self.led_by_author = True
        self.led_to: str | None = None
        # As the driver was told to open it.
        self.opened_as: BrowserConfig | DesktopConfig | None = None
        self.started: Driver | None = None
        self._folder = folder
        self._run = run
        self._server: ChildProcess | None = None

    def driver(self) -> Driver:
        if self.started is None:
            try:
                return self._start()
            except RunnerError as error:
                self.stop()
                error.at = error.at or self.spec.at
                raise
        return self.started

    def stop(self) -> None:
        driver, server, self.started, self._server = self.started, self._server, None, None
        if driver:
            driver.close()
        if server:
            server.stop()

    def _start(self) -> Driver:
        run = self._run
        app, serve = self._settings()
        self._check_permissions(app, serve)
        began, deadline = clock.now(), Deadline.after(self.spec.startup)
        if serve and self.url:
            self._serve(serve, self.url, deadline)
        self.opened_as = app
        self.started = run.hosts.open(app, deadline)
        seconds = round(clock.now() - began, 3)
        run.emit(AppStarted(app=self.name, kind=self.spec.kind, seconds=seconds))
        return self.started

    def _check_permissions(self, app: BrowserConfig | DesktopConfig, serve: list[str]) -> None:
        """From the operator's list, from other runs, and from the person."""
        run, chosen_by = self._run, self._run.options.chosen_by
        try:
            app_allowlist.check_app(app, run.project.root, chosen_by)
            if serve:
                app_allowlist.check_program(serve[0], self._folder, chosen_by)
        except app_allowlist.NotAllowed as error:
            pause_checks.record(run, 0, "start", "refused", GuardFinding("apps", error.message))
            raise
        pause_checks.wait_while_paused(run, 0, "start")
        run.hosts.display_access.take(app, lambda message: run.emit(Notice(message=message)))
        pause_checks.wait_while_paused(run, 0, "start")
        if isinstance(app, DesktopConfig):
            pause_checks.refuse_if_locked(run, 0, "start", starting=True)

    def _settings(self) -> tuple[BrowserConfig | DesktopConfig, list[str]]:
        """The app, and the command of its server."""
        written = dict(self.spec.settings)
        if self.spec.kind == "desktop":
            settings = self.scope.texts(written)
            if isinstance(settings.get("launch"), list):
                settings["launch"] = tuple(settings["launch"])
            return DesktopConfig(name=self.name, folder=self._folder, **settings), []
        scope = self.scope.inner()
        if "serve" in written and "port" not in scope.values:
            scope.bind("port", _free_port())
        headed = scope.flag(written.pop("headed", False))
        typed: dict[str, Any] = {"headed": headed or self._run.hosts.display_access.watched}
        settings = scope.texts(written)
        if "viewport" in settings:
            typed["viewport"] = tuple(map(int, settings["viewport"]))
        if "profile" in settings:
            typed["profile"] = from_folder(self._folder, settings["profile"])
        self.url = settings["url"] = absolute_url(settings["url"], self._folder)
        serve = settings.pop("serve", [])
        return BrowserConfig(name=self.name, **settings | typed), serve

    def _serve(self, argv: list[str], url: str, deadline: Deadline) -> None:
        self._server = server = start_program(self._run.hosts.supervisor, argv, self._folder)
        parts = urlsplit(url)
        address = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
        while True:
            with suppress(OSError), socket.create_connection(address, timeout=1):
                return
            if code := server.poll():
                cause = f"exited with code {code}"
            elif deadline.passed:
                cause = f"did not answer at {url} in {deadline}"
            else:
                clock.sleep(0.01)
                continue
            raise Unavailable(f"the server of app {self.name} {cause}", *output_tail(server))


@contextmanager
def apps_of(
    plan: Plan, scope: Scope, run: RunContext, inherited: Mapping[str, AppInstance]
) -> Iterator[dict[str, AppInstance]]:
    with ExitStack() as stack:
        stack.enter_context(run.hosts.display_access.occupied())
        apps = dict(inherited)
        for name, spec in plan.apps.items():
            if name not in apps:
                apps[name] = AppInstance(spec, scope, plan.path.parent, run)
                stack.callback(apps[name].stop)
        yield apps


def absolute_url(url: str, folder: Path) -> str:
    """An address with no scheme may be a page beside the recipe."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError as error:
        raise Failed(f'"{url}" is not a URL: {error}') from error
    if parts.scheme in ("http", "https", "file", "about", "data"):
        return url
    page = folder / parts.path
    if not parts.scheme and page.is_file():
        return page.resolve().as_uri() + url.removeprefix(parts.path)
    raise Failed(f'"{url}" is neither a URL nor a file', "start it with https:// or http://")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
