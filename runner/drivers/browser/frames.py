"""Entering the frames of a page, without letting one that hangs hold up the rest."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from runner.drivers.browser.documents import Document
from runner.drivers.browser.worlds import Stale

T = TypeVar("T")

LOADING = "the page is still loading"
SILENT_FRAME = "a frame did not answer"
_PATIENCE_SECONDS = 2.0


async def in_frame(
    outer: Document, number: int, look: Callable[[Document], Awaitable[T]]
) -> T | None:
    """Look into the frame element `number`; None if it gives no answer."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            try:
                await (await outer.child(number)).look("ping")
            except Stale:
                await (await outer.child(number)).look("ping")
        return await look(await outer.child(number))
    except (Stale, TimeoutError):
        return None
