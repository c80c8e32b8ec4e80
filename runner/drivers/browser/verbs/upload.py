"""`upload`: into a file input, or through the chooser that a button opens."""

import asyncio
from pathlib import Path

from playwright.async_api import FileChooser

from runner.drivers.browser.verbs.base import ActionContext, ActionFailed, VerbHandler
from runner.drivers.driver import Unsupported

_CHOOSER_SECONDS = 5


async def _prepare(act: ActionContext) -> bool:
    """Whether the element is itself the input."""
    paths = act.action.items
    for path in paths:
        if not Path(path).is_file():
            raise Unsupported(f"cannot be given {path}, which is not a file")
    await act.ask("check", hidden=True)
    state = await act.spot.call("stateOf")
    if not state["fileInput"]:
        await act.aim()
    elif len(paths) > 1 and not state["multiple"]:
        raise Unsupported(f"takes one file, not {len(paths)}")
    return bool(state["fileInput"])


async def _upload(act: ActionContext) -> None:
    paths = act.action.items
    if act.plan:
        await act.spot.document.world.set_files(act.spot.number, paths)
        return
    choosers: asyncio.Queue[FileChooser] = asyncio.Queue()

    def opened(chooser: FileChooser) -> None:
        choosers.put_nowait(chooser)

    act.page.on("filechooser", opened)
    try:
        await act.click()
        seconds = min(_CHOOSER_SECONDS, act.deadline.remaining * 0.7)
        chooser = await asyncio.wait_for(choosers.get(), seconds)
    except TimeoutError as error:
        raise ActionFailed("was clicked, and opened no file chooser") from error
    finally:
        act.page.remove_listener("filechooser", opened)
    if len(paths) > 1 and not chooser.is_multiple():
        raise ActionFailed(f"takes one file, not {len(paths)}")
    await chooser.set_files(paths)


VERBS = {"upload": VerbHandler(_prepare, _upload)}
