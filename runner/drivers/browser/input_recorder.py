"""A person at work in a browser: the reports of all its tabs, as one row of events."""

import asyncio
import logging
import queue
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import Error, Page

from runner.base.log import ignoring
from runner.drivers import input_events as w
from runner.drivers.browser.event_loop import BrowserThread, in_background
from runner.drivers.browser.input_capture import CaptureScript, Report, TabInputCapture
from runner.drivers.browser.tabs import Tabs
from runner.drivers.driver import AppGone, NoAnswer
from runner.ui.actions import DialogAnswer
from runner.ui.elements import Box, Element, Snapshot, SnapshotNode
from runner.ui.keys import NAMED_KEYS, Chord

logger = logging.getLogger(__name__)

_MOMENT_SECONDS = 0.2
_START_SECONDS = 30
_LAST_LOOK_SECONDS = 5
_BLANK_TABS = ("chrome://new", "edge://new", "devtools:")
# A page hears these, but they are meant for the browser, and a run could not repeat them.
_BROWSER_KEYS = {
    *(Chord(key, (held,)) for key in "lntwrfdhj+-=0123456789" for held in ("Control", "Meta")),
    *(Chord(key, ("Alt",)) for key in ("ArrowLeft", "ArrowRight", "d", "Tab")),
    *(Chord(key, ("Control",)) for key in ("Tab", "PageUp", "PageDown")),
    *map(Chord, ("F5", "F6", "F11", "F12")),
}
_SCROLLING_KEYS = ("ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", "Space")


@dataclass(slots=True)
class _RecordedTab:
    title: str = ""
    size: tuple[int, int] = (0, 0)
    documents: dict[CaptureScript, tuple[SnapshotNode, ...]] = field(default_factory=dict)
    cut: set[CaptureScript] = field(default_factory=set)
    screen: Snapshot = field(default_factory=lambda: Snapshot(()))


class BrowserInputRecorder:
    def __init__(self, loop: BrowserThread, tabs: Tabs) -> None:
        self._loop = loop
        self._tabs: dict[TabInputCapture, _RecordedTab] = {}
        # The tab that a run would be in.
        self._current: TabInputCapture | None = None
        self._reports: asyncio.Queue[tuple[TabInputCapture, Report]] = asyncio.Queue()
        self._events: queue.SimpleQueue[w.Event | Exception] = queue.SimpleQueue()
        tabs.attended = True
        try:
            loop.run(self._start(tabs.current.page), _START_SECONDS)
        except TimeoutError as error:
            raise NoAnswer("the page did not answer, so it cannot be recorded") from error

    def events(self) -> Iterator[w.Event]:
        with suppress(queue.Empty):
            event = self._events.get(timeout=_MOMENT_SECONDS)
            if isinstance(event, Exception):
                raise event
            yield event

    def last_events(self) -> Iterator[w.Event]:
        with ignoring(logger, "taking the recording's last look", TimeoutError, Error):
            self._loop.run(self._last_look(), _LAST_LOOK_SECONDS)
        while not self._events.empty():
            yield from self.events()

    def close(self) -> None:
        """Listening ends with the browser."""

    async def _start(self, page: Page) -> None:
        page.context.on("page", lambda new: in_background(self._adopt(new)))
        in_background(self._translate())
        await self._adopt(page)

    async def _adopt(self, page: Page) -> None:
        if page.url.startswith(_BLANK_TABS):
            self._events.put(w.UnrecordableInput("a tab that you open yourself; stay in this one"))
            return
        listener = TabInputCapture(page, lambda *report: self._reports.put_nowait(report))
        self._tabs[listener] = _RecordedTab()
        self._reports.put_nowait((listener, {"kind": "adopted"}))
        await listener.start()

    async def _last_look(self) -> None:
        for source in list(self._current.sources.values()) if self._current else ():
            await source.evaluate("takeLastLook()")
        await self._reports.join()

    async def _translate(self) -> None:
        while True:
            listener, report = await self._reports.get()
            try:
                if listener in self._tabs:
                    await self._take(listener, report)
            except Error as error:
                logger.debug("an upload could not be read: %s", error)
                self._events.put(w.UnrecordableInput("an upload, since its page has gone"))
            except Exception as error:
                self._events.put(error)
            self._reports.task_done()

    async def _take(self, listener: TabInputCapture, report: Report) -> None:
        tab, kind = self._tabs[listener], report["kind"]
        if "screen" in report:
            _show(tab, listener, report["source"], report["screen"])
        if kind == "adopted":
            self._current = listener
        elif kind == "gone":
            tab.documents.pop(report["source"], None)
            tab.cut.discard(report["source"])
        elif kind == "closed":
            del self._tabs[listener]
            if not self._tabs:
                raise AppGone("the browser's last tab has closed")
        elif event := await _event(tab.screen, report):
            if listener is not self._current and not isinstance(event, w.Downloaded):
                if isinstance(event, w.ScreenChanged):
                    return
                alike = [other for other in self._tabs.values() if other.title == tab.title]
                nth = [other is tab for other in alike].index(True) + 1 if alike[1:] else None
                self._events.put(w.Switched(tab.title, nth))
                self._current = listener
            self._events.put(event)


def _show(
    tab: _RecordedTab, listener: TabInputCapture, source: CaptureScript, screen: Report
) -> None:
    """A frame's elements follow those of its page."""
    waiting: dict[int, list[SnapshotNode]] = {}
    # Read backwards, each node comes right after its children.
    for described in reversed(screen["nodes"]):
        depth = described["depth"]
        children = tuple(reversed(waiting.pop(depth + 1, [])))
        waiting.setdefault(depth, []).append(SnapshotNode(_element(source, described), children))
    tab.documents[source] = tuple(reversed(waiting.get(0, [])))
    tab.cut = tab.cut | {source} if screen["cut"] else tab.cut - {source}
    if source.frame == listener.top:
        tab.title, tab.size = screen["title"], screen["size"]
    window = Element(handle=listener.top, role="window", name=tab.title, box=Box(0, 0, *tab.size))
    sources = sorted(tab.documents, key=lambda each: each.frame != listener.top)
    nodes = tuple(node for each in sources for node in tab.documents[each])
    tab.screen = Snapshot(
        (SnapshotNode(window, nodes),), "the page is too large" if tab.cut else None
    )


def _element(source: CaptureScript, described: Report) -> Element:
    facts = {key: described[key] for key in described.keys() - {"number", "depth", "origin", "box"}}
    handle = f"{source.frame}/{source.context}:{described['number']}"
    return Element(handle=handle, box=Box(*described["box"]), **facts)


async def _event(screen: Snapshot, report: Report) -> w.Event | None:
    source = report.get("source")
    element = _element(source, report["element"]) if source and report.get("element") else None
    match report["kind"]:
        case "seen":
            return w.ScreenChanged(screen)
        case "clicked" if element:
            how = {key: report[key] for key in ("button", "inviting", "drawn")}
            held = tuple(report["modifiers"])
            return w.Clicked(screen, element, tuple(report["point"]), modifiers=held, **how)
        case "clickedAgain":
            return w.ClickedAgain()
        case "dragged" if element:
            return w.Dragged(element)
        case "pressed":
            chord = _chord(report["key"], report["modifiers"])
            scrolls = chord and chord.key in _SCROLLING_KEYS and element is None
            if chord is None or scrolls or chord in _BROWSER_KEYS:
                return w.ScreenChanged(screen)
            return w.Pressed(screen, element, chord)
        case "edited" if element:
            return w.Edited(screen, element, report["password"])
        case "uploaded" if element and source:
            files = [await source.chosen_file(index) for index in range(report["count"])]
            return w.Uploaded(screen, element, tuple(files))
        case "downloaded":
            return w.Downloaded()
        case "answered":
            return w.DialogAnswered(DialogAnswer(report["accept"], report["text"]))
        case "opened":
            return w.Opened(report["url"])
    return None


def _chord(key: str, held: list[str]) -> Chord | None:
    """None for a key that does nothing by itself, such as Caps Lock or an accent."""
    key = "Space" if key == " " else key
    if len(key) > 1:
        return Chord(key, tuple(held)) if key in NAMED_KEYS else None
    return Chord(key) if set(held) <= {"Shift"} else Chord(key.lower(), tuple(held))
