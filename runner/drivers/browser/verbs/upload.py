"""`upload`: into a file input, or through the chooser that a button opens."""

import asyncio
from pathlib import Path

from playwright.async_api import FileChooser

from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler
from runner.drivers.driver import Unsupported

_CHOOSER_SECONDS = 5


async def _prepare(context: ActionContext) -> bool:
    """Whether the element is itself the input."""
    paths = context.action.items
    for path in paths:
        if not Path(path).is_file():
            raise Unsupported(f"cannot be given {path}, which is not a file")
    await context.ask("check", hidden=True)
    state = await context.ref.call("stateOf")
    if not state["fileInput"]:
        await context.aim()
    elif len(paths) > 1 and not state["multiple"]:
        raise Unsupported(f"takes one file, not {len(paths)}")
    return bool(state["fileInput"])


async def _upload(context: ActionContext) -> None:
    paths = context.action.items
    if context.plan:
        await context.ref.document.script_context.set_files(context.ref.number, paths)
        return
    choosers: asyncio.Queue[FileChooser] = asyncio.Queue()

    def opened(chooser: FileChooser) -> None:
        choosers.put_nowait(chooser)

    context.page.on("filechooser", opened)
    try:
        # Playwright sets its listener up in the background, and a busy page takes a click first.
        # The page answers questions in order, so the listener is in place when this one returns.
        await context.page.title()
        await context.click()
        seconds = min(_CHOOSER_SECONDS, context.deadline.remaining * 0.7)
        chooser = await asyncio.wait_for(choosers.get(), seconds)
    except TimeoutError as error:
        raise ActionFailed("was clicked, and opened no file chooser") from error
    finally:
        context.page.remove_listener("filechooser", opened)
    if len(paths) > 1 and not chooser.is_multiple():
        raise ActionFailed(f"takes one file, not {len(paths)}")
    await chooser.set_files(paths)


VERBS = {"upload": VerbHandler(_prepare, _upload)}
