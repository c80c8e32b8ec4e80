"""Reading the fields that a run has set: before an action, and in the middle of a click or key."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from playwright.async_api import Page

from runner.base.errors import NotReady
from runner.base.log import ignoring
from runner.drivers.browser.documents import Document, ElementRef
from runner.drivers.browser.script_contexts import StaleDocument
from runner.drivers.browser.tabs import Tabs
from runner.ui.actions import Action, FieldCheck
from runner.ui.elements import Element, FieldState

logger = logging.getLogger(__name__)

_STALLED_HINT = "The machine may be overloaded. Give the step a longer `timeout`."


async def read_fields(
    tabs: Tabs, fields: Sequence[Element], before: Action | None, final: bool
) -> list[FieldState | None]:
    """One call for each document that holds some of the fields."""
    refs = [await _locate(tabs, field) for field in fields]
    is_click = before and before.verb == "click" and before.element
    button = await _locate(tabs, before.element) if before and is_click else None
    states: dict[ElementRef | None, FieldState | None] = {}
    for document in {ref.document for ref in refs if ref}:
        own = [ref for ref in refs if ref and ref.document is document]
        coming = {
            "button": button.number if button and button.document is document else None,
            "final": final,
            "ends": final and before is None,
        }
        numbers = [ref.number for ref in own]
        try:
            answer = await document.look("readFields", numbers, coming if before or final else None)
        except StaleDocument:
            continue
        except NotReady as error:
            raise NotReady(f"a field {error.message}", _STALLED_HINT) from error
        states.update(zip(own, _states(answer), strict=True))
    return [states.get(ref) for ref in refs]


@dataclass(frozen=True, slots=True)
class FieldWatch:
    """Holds back a click or an Enter that makes a field change its value on the way."""

    tabs: Tabs
    check: FieldCheck
    document: Document
    # Of the fields in `document`; None stands for one that is elsewhere.
    numbers: list[int | None]

    @classmethod
    async def of(
        cls, tabs: Tabs, check: FieldCheck | None, document: Document
    ) -> FieldWatch | None:
        if check is None:
            return None
        refs = [await _locate(tabs, field) for field in check.fields]
        numbers = [ref.number if ref and ref.document is document else None for ref in refs]
        return cls(tabs, check, document, numbers)

    async def click(
        self, page: Page, point: tuple[float, float], button: Literal["left", "middle", "right"]
    ) -> str | None:
        """The press takes the focus from a field. If that spoils it, no click follows the press."""
        await page.mouse.move(*point)
        await page.mouse.down(button=button)
        difference = None
        with ignoring(logger, "reading fields during a click", StaleDocument):
            if difference := await self._difference_after_press():
                await self.document.call("withhold")
        await page.mouse.up(button=button)
        return difference

    async def submit(self, pressing: Awaitable[None]) -> str | None:
        await self.document.call("holdSubmission", self.numbers)
        await pressing
        with ignoring(logger, "reading fields after a key", StaleDocument):
            if await self.document.call("stopHolding"):
                states = await read_fields(self.tabs, self.check.fields, None, False)
                if difference := self.check.difference(states):
                    return difference
                await self.document.call("resumeSubmission")
        return None

    async def _difference_after_press(self) -> str | None:
        try:
            states = _states(await self.document.call("fieldsAfterPress"))
        except NotReady as error:
            return f"a field {error.message}"
        if None in self.numbers:
            others = await read_fields(self.tabs, self.check.fields, None, False)
            merged = zip(self.numbers, states, others, strict=True)
            states = [own if number else other for number, own, other in merged]
        return self.check.difference(states)


async def _locate(tabs: Tabs, element: Element | None) -> ElementRef | None:
    with suppress(StaleDocument):
        return await tabs.locate(element)
    return None


def _states(answer: list[dict[str, Any] | None]) -> list[FieldState | None]:
    return [FieldState(**state) if state else None for state in answer]
