"""The browsers of one host, and the contexts that they hand out. Lives on the browser's thread."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    CDPSession,
    Dialog,
    Error,
    Page,
    Playwright,
    async_playwright,
)

from runner.base.error_text import safe_text
from runner.base.errors import Unavailable
from runner.base.log import ignoring, timed
from runner.drivers.browser import launcher
from runner.drivers.browser.event_loop import in_background
from runner.drivers.browser.network import connections
from runner.drivers.browser.network.commit_watch import NetworkWatch
from runner.drivers.browser.tabs import Tabs
from runner.ui.app_configs import BrowserConfig

logger = logging.getLogger(__name__)

Screen = Mapping[str, str] | None


@dataclass(frozen=True, slots=True)
class ContextLease:
    tabs: Tabs
    network: NetworkWatch
    version: str
    close: Callable[[], Coroutine[Any, Any, None]]


@dataclass(frozen=True, slots=True)
class _SpareContext:
    """A context made ahead of time, for the next app of the same kind."""

    kind: object
    lease: asyncio.Task[ContextLease]


class Pool:
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._playwright = in_background(_start_playwright())
        self._browsers: dict[object, asyncio.Task[Browser]] = {}
        self._spare: _SpareContext | None = None
        self._profiles: set[BrowserContext] = set()

    def prepare(self, app: BrowserConfig, screen: Screen = None) -> None:
        """Get a context ready for the next app like this one."""
        if self._spare is None:
            lease = in_background(self._isolated(app, screen))
            self._spare = _SpareContext(_kind(app, screen), lease)

    async def lease(self, app: BrowserConfig, screen: Screen) -> ContextLease:
        try:
            return await self._new_lease(app, screen)
        except (Error, Unavailable) as error:
            if await self._playwright_answers():
                raise
            logger.debug("Playwright has died, and is started again", exc_info=error)
        # Playwright's process has died and taken its browsers along. No page has been asked for.
        self._start()
        return await self._new_lease(app, screen)

    async def _playwright_answers(self) -> bool:
        playwright = await asyncio.shield(self._playwright)
        try:
            await (await playwright.request.new_context()).dispose()
        except Error:
            return False
        return True

    async def _new_lease(self, app: BrowserConfig, screen: Screen) -> ContextLease:
        if app.cdp:
            return await self._attached(app, app.cdp)
        if app.profile:
            return await self._with_profile(app, screen)
        spare, self._spare = self._spare, None
        if spare and spare.kind == _kind(app, screen):
            with ignoring(logger, "taking the spare browser context", Error, Unavailable):
                lease = await asyncio.shield(spare.lease)
                if lease.tabs.open:
                    await _fit_to_app(lease.tabs.current.page, app)
                    return lease
        elif spare:
            in_background(_discard(spare.lease))
        return await self._isolated(app, screen)

    async def close(self) -> None:
        playwright = await self._playwright
        # A profile is written out as its browser closes. Stopping Playwright closes the rest.
        closing = [each.close() for each in self._profiles]
        for failure in filter(None, await asyncio.gather(*closing, return_exceptions=True)):
            logger.debug("a browser profile may not have been saved: %s", failure)
        await playwright.stop()

    async def _browser(self, name: str, screen: Screen) -> Browser:
        key = name, None if screen is None else tuple(screen.items())
        known = self._browsers.get(key)
        if known and known.done() and (known.exception() or not known.result().is_connected()):
            known = None
        if known is None:
            known = self._browsers[key] = in_background(self._launch(name, screen))
        return await asyncio.shield(known)

    async def _launch(self, name: str, screen: Screen) -> Browser:
        playwright = await asyncio.shield(self._playwright)
        options = launcher.launch_options(playwright, name, screen)
        try:
            with timed(logger, f"starting {name}"):
                return await launcher.engine(playwright, name).launch(**options)
        except Error as error:
            raise launcher.why_not_started(name, error) from error

    async def _isolated(self, app: BrowserConfig, screen: Screen) -> ContextLease:
        browser = await self._browser(app.browser, screen)
        context = await browser.new_context(viewport=_size(app), locale=app.locale)
        try:
            return await _lease(app, await context.new_page(), context.close)
        except BaseException:
            in_background(context.close())
            raise

    async def _with_profile(self, app: BrowserConfig, screen: Screen) -> ContextLease:
        playwright = await asyncio.shield(self._playwright)
        options = launcher.launch_options(playwright, app.browser, screen)
        try:
            context = await launcher.engine(playwright, app.browser).launch_persistent_context(
                _profile_folder(app), viewport=_size(app), locale=app.locale, **options
            )
        except Error as error:
            raise launcher.why_not_started(app.browser, error) from error
        self._profiles.add(context)
        context.on("close", lambda _: self._profiles.discard(context))
        page = context.pages[0] if context.pages else await context.new_page()
        return await _lease(app, page, context.close)

    async def _attached(self, app: BrowserConfig, endpoint: str) -> ContextLease:
        playwright = await asyncio.shield(self._playwright)
        try:
            browser = await playwright.chromium.connect_over_cdp(endpoint, timeout=0)
        except Error as error:
            raise Unavailable(
                f"no browser answers at the `cdp` address of app {app.name}",
                safe_text(error),
                "start Chromium with --remote-debugging-port=PORT and --user-data-dir=FOLDER",
            ) from error

        async def leave() -> None:
            for tab in list(lease.tabs.open):
                await tab.page.close()
            await browser.close()

        page = await browser.contexts[0].new_page()
        lease = await _lease(replace(app, browser="chromium"), page, leave, shared=True)
        return lease


async def _lease(
    app: BrowserConfig,
    page: Page,
    close: Callable[[], Coroutine[Any, Any, None]],
    *,
    shared: bool = False,
) -> ContextLease:
    """In a `shared` context, the tabs that the app did not open are somebody else's."""
    context = page.context
    devtools = app.browser not in ("firefox", "webkit")
    tabs = Tabs(page, devtools=devtools)

    async def on_dialog(dialog: Dialog) -> None:
        if (
            not shared
            or tabs.includes(dialog.page)
            or (dialog.page and tabs.includes(await dialog.page.opener()))
        ):
            await tabs.answer_dialog(dialog)

    context.on("dialog", on_dialog)
    if not shared:
        context.on("page", tabs.adopt)
    await tabs.current.connection.connect()
    network = NetworkWatch(tabs, lambda page: not shared or tabs.includes(page))
    assert context.browser
    if devtools:
        session = await context.browser.new_browser_cdp_session()
        context.on("close", lambda _: _detach(session))
        isolated = not (app.cdp or app.profile)
        context_id = await _context_id(page) if isolated else None
        await network.guard_against_resends(session, context_id, shared=shared)
    if devtools and not shared:
        await context.add_init_script(connections.HIDING_SCRIPT)
    major = context.browser.version.partition(".")[0]
    return ContextLease(tabs, network, f"{app.browser} {major}", close)


async def _detach(session: CDPSession) -> None:
    with ignoring(logger, "ending a DevTools session", Error):
        await session.detach()


async def _context_id(page: Page) -> str:
    session = await page.context.new_cdp_session(page)
    about = await session.send("Target.getTargetInfo")
    await session.detach()
    return str(about["targetInfo"]["browserContextId"])


async def _start_playwright() -> Playwright:
    try:
        with timed(logger, "starting Playwright"):
            return await async_playwright().start()
    except Exception as error:
        raise launcher.why_playwright_did_not_start(error) from error


async def _fit_to_app(page: Page, app: BrowserConfig) -> None:
    # A tab still looks open after Playwright has died, but then this raises.
    await page.context.cookies()
    if page.viewport_size != (size := _size(app)):
        await page.set_viewport_size(size)


async def _discard(spare: Awaitable[ContextLease]) -> None:
    await (await spare).close()


def _kind(app: BrowserConfig, screen: Screen) -> object:
    return app.browser, app.locale, screen


def _size(app: BrowserConfig) -> Any:
    return {"width": app.viewport[0], "height": app.viewport[1]}


def _profile_folder(app: BrowserConfig) -> str:
    assert app.profile
    try:
        # It will hold logins.
        app.profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Unavailable(f"the profile {app.profile} cannot be made: {error.strerror}") from error
    return str(app.profile)
