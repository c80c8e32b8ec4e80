"""Puts page/listening.js into each document of a tab, and passes on what it and the tab report."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page

from runner.base.log import ignoring
from runner.drivers.browser.event_loop import in_background
from runner.drivers.browser.page_script import page_script

logger = logging.getLogger(__name__)

_WORLD = "recipe-recorder"
_BINDING = "tellRecorder"


@dataclass(frozen=True, slots=True)
class CaptureScript:
    """The script in one document."""

    session: CDPSession
    context: int
    frame: str

    async def evaluate(self, expression: str) -> Any:
        request = {"expression": expression, "contextId": self.context}
        return (await self.session.send("Runtime.evaluate", request))["result"]

    async def chosen_file(self, index: int) -> Path:
        file = await self.evaluate(f"chosenFiles[{index}]")
        about = await self.session.send("DOM.getFileInfo", {"objectId": file["objectId"]})
        return Path(about["path"])


Report = dict[str, Any]


class TabInputCapture:
    def __init__(self, page: Page, tell: Callable[["TabInputCapture", Report], None]) -> None:
        self.page = page
        self.top = ""
        self.sources: dict[tuple[CDPSession, int], CaptureScript] = {}
        self._tell = partial(tell, self)
        self._attached: set[Frame] = set()
        # The page has asked to leave; otherwise it is the person who takes the tab elsewhere.
        self._asked = False
        self._typed: str | None = None
        self._prompting = False

    async def start(self) -> None:
        self.page.on("download", lambda _: self._tell({"kind": "downloaded"}))
        self.page.on("close", lambda _: self._tell({"kind": "closed"}))
        self.page.on("framenavigated", lambda frame: in_background(self._attach(frame)))
        for frame in self.page.frames:
            await self._attach(frame)

    async def _attach(self, frame: Frame) -> None:
        if frame in self._attached:
            return
        self._attached.add(frame)
        try:
            # Playwright gives a session only to a frame that lives in a process of its own.
            session = await self.page.context.new_cdp_session(frame)
        except Error:
            self._attached.discard(frame)
            return
        session.on("close", lambda _: self._attached.discard(frame))
        session.on("Runtime.executionContextCreated", partial(self._created, session))
        session.on("Runtime.executionContextDestroyed", partial(self._destroyed, session))
        session.on("Runtime.executionContextsCleared", partial(self._cleared, session))
        session.on("Runtime.bindingCalled", partial(self._called, session))
        with ignoring(logger, "adding the recorder to a frame", Error):
            if frame.parent_frame is None:
                self.top = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
                session.on("Page.javascriptDialogOpening", self._dialog_opened)
                session.on("Page.javascriptDialogClosed", self._dialog_closed)
                session.on("Page.frameRequestedNavigation", self._requested)
                session.on("Page.frameStartedNavigating", self._started)
                session.on("Page.frameNavigated", lambda event: self._arrived(event["frame"]["id"]))
                session.on("Page.navigatedWithinDocument", lambda e: self._arrived(e["frameId"]))
            await session.send("Page.enable")
            await session.send("Runtime.enable")
            await session.send(
                "Runtime.addBinding", {"name": _BINDING, "executionContextName": _WORLD}
            )
            await session.send(
                "Page.addScriptToEvaluateOnNewDocument",
                {
                    "source": page_script("choosing", "listening"),
                    "worldName": _WORLD,
                    "runImmediately": True,
                },
            )

    def _created(self, session: CDPSession, event: Report) -> None:
        context = event["context"]
        if context["name"] == _WORLD:
            source = CaptureScript(session, context["id"], context["auxData"]["frameId"])
            self.sources[session, source.context] = source

    def _destroyed(self, session: CDPSession, event: Report) -> None:
        if source := self.sources.pop((session, event["executionContextId"]), None):
            self._tell({"kind": "gone", "source": source})

    def _cleared(self, session: CDPSession, _: object = None) -> None:
        for context in [context for owner, context in self.sources if owner is session]:
            self._destroyed(session, {"executionContextId": context})

    def _called(self, session: CDPSession, event: Report) -> None:
        if source := self.sources.get((session, event["executionContextId"])):
            self._tell(json.loads(event["payload"]) | {"source": source})

    def _dialog_opened(self, opened: Report) -> None:
        self._prompting = opened["type"] == "prompt"

    def _dialog_closed(self, closed: Report) -> None:
        text = closed["userInput"] if self._prompting and closed["result"] else None
        self._tell({"kind": "answered", "accept": closed["result"], "text": text})

    def _requested(self, event: Report) -> None:
        if event["frameId"] == self.top and event["disposition"] == "currentTab":
            self._asked = True

    def _started(self, event: Report) -> None:
        if event["frameId"] == self.top:
            self._typed, self._asked = None if self._asked else event["url"], False

    def _arrived(self, frame: str) -> None:
        if frame == self.top and self._typed:
            self._tell({"kind": "opened", "url": self._typed})
            self._typed = None
