"""Entering the frames of a page, without letting one that hangs hold up the rest."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from runner.drivers.browser.documents import Document
from runner.drivers.browser.script_contexts import StaleDocument

logger = logging.getLogger(__name__)

T = TypeVar("T")

LOADING = "the page is still loading"
SILENT_FRAME = "a frame did not answer"
_PATIENCE_SECONDS = 1.5
_SECOND_CHANCE_SECONDS = 0.2


async def in_frame(
    outer: Document, number: int, look: Callable[[Document], Awaitable[T]]
) -> T | None:
    """Look into the frame element `number`; None if it gives no answer."""
    try:
        async with asyncio.timeout(
            _SECOND_CHANCE_SECONDS if number in outer.silent else _PATIENCE_SECONDS
        ):
            inner = await _answering(outer, number)
        outer.silent.discard(number)
        return await look(inner)
    except TimeoutError:
        if number not in outer.silent:
            logger.debug("a frame does not answer, and is left out of searches")
        outer.silent.add(number)
    except StaleDocument:
        outer.tab.notify()
    return None


async def _answering(outer: Document, number: int) -> Document:
    known = number in outer.children
    try:
        inner = await outer.child(number)
        await inner.look("ping")
    except StaleDocument:
        if not known:
            raise
        # The frame has moved on to another document since the last look.
        return await outer.child(number)
    return inner
