"""`observe`: reads the screen or a file into a variable."""

import glob
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from runner.clock import Deadline
from runner.data.tables import rows_by_header
from runner.drivers.elements import Element
from runner.drivers.port import NotReady
from runner.drivers.targets import Target
from runner.engine.looking import photos
from runner.engine.looking.finding import looks, timed_out
from runner.engine.run import Frame
from runner.engine.sending import door
from runner.engine.sending.requests import Candidate, first_found
from runner.engine.steps.dispatch import perform
from runner.errors import Failed
from runner.evidence.events import Observed
from runner.evidence.trace import pack
from runner.guard.secrets import HIDDEN
from runner.language.plan import Observe, ObserveFile, ObserveFiles, Step

_MOST_MATCHES = 100_000
_TREE_LINES = 500


@perform.register
def _observe(step: Observe, frame: Frame) -> None:
    written = [Candidate(frame.scope.target(step.target))] if step.target else []
    if step.fuzzy:
        from runner.engine.marked import fuzzy

        fuzzy.observe(step, frame, written)
    else:
        read_screen(step, frame, written)


@perform.register
def _observe_file(step: ObserveFile, frame: Frame) -> None:
    def read() -> object:
        from runner.data import reading

        path, options = frame.path(step.file), frame.scope.texts(step.options)
        if step.read == "table":
            return reading.read_table(path, **options).rows
        if step.read == "json":
            return reading.read_json(path, encoding=options.get("encoding"))
        return reading.read_text(path, encoding=options.get("encoding"))

    recall_or_read(step, frame, "file", read)


@perform.register
def _observe_files(step: ObserveFiles, frame: Frame) -> None:
    def read() -> list[str]:
        pattern, folder = frame.scope.text(step.pattern), frame.plan.path.parent
        if pattern.startswith("~/"):
            pattern = glob.escape(str(Path.home())) + pattern[1:]
        paths = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
        return [path for path in paths if frame.reachable(folder / path)]

    recall_or_read(step, frame, "file", read)


def read_screen(step: Observe, frame: Frame, candidates: Sequence[Candidate]) -> Candidate:
    """Returns the candidate that was read."""
    driver = frame.driver
    deadline = frame.deadline()
    for look in looks(driver, deadline):
        try:
            if step.all or step.read == "count":
                used = candidates[0]
                assert used.target
                value, elements = _read_many(step, frame, used.target, look)
            else:
                used, element = first_found(driver, candidates, look)
                value, elements = _read(step, frame, element, look), [element]
            if step.screenshot:
                alone = len(elements) == 1 and elements[0].role != "window"
                picture = photos.capture(frame, driver, elements[0] if alone else None, look)
                photos.keep(frame, picture, "named", frame.scope.text(step.screenshot))
        except NotReady as error:
            last = error
            door.dismiss(frame)
            continue
        secret = step.read in ("text", "value", "attribute") and any(e.password for e in elements)
        if secret:
            frame.run.secrets.add(value)
        _store(step, frame, value, "screen", secret=secret)
        return used
    raise timed_out(frame, last, deadline)


def recall_or_read(step: Step, frame: Frame, source: str, read: Callable[[], object]) -> None:
    """A replay takes what the recorded run got from a file or a model."""
    recalled = frame.run.record.recall(frame.address, source) if frame.run.record else []
    _store(step, frame, recalled[0] if recalled else read(), source)


def _store(step: Step, frame: Frame, value: object, source: str, *, secret: bool = False) -> None:
    if step.store:
        frame.scope.store(step.store, value, secret=secret)
        frame.run.emit(
            Observed(
                step=frame.step,
                address=frame.address,
                name=step.store,
                value=HIDDEN if secret else pack(value),
                source=source,
            )
        )


def _read_many(
    step: Observe, frame: Frame, target: Target, deadline: Deadline
) -> tuple[object, Sequence[Element]]:
    counting = step.read == "count"
    found = frame.driver.find(target, deadline, limit=1 if counting else _MOST_MATCHES)
    if found.cut or (not counting and found.count > len(found.elements)):
        why = found.cut or f"there are more than {_MOST_MATCHES:,}"
        raise Failed(f"not every {target} could be read: {why}", "narrow the search with within")
    if counting:
        return found.count, ()
    return [_read(step, frame, element, deadline) for element in found.elements], found.elements


def _read(step: Observe, frame: Frame, element: Element, deadline: Deadline) -> Any:
    driver = frame.driver
    match step.read:
        case "text" if len(element.text) < 450 and element.value is None and not element.password:
            return element.text
        case "text" | "value":
            return driver.read(element, "text" if step.read == "text" else "value", deadline)
        case "name":
            return element.name
        case "checked":
            if element.checked is None:
                raise Failed(f"{element} is nothing that can be checked")
            return element.checked
        case "table":
            return rows_by_header(driver.read(element, "table", deadline))
        case "tree":
            return _tree(frame, element, deadline)
        case "url":
            return element.href or driver.window(deadline).url
        case "title":
            return element.name if element.role == "window" else driver.window(deadline).title
    return driver.read(element, "attribute", deadline, frame.scope.text(step.attribute))


def _tree(frame: Frame, element: Element, deadline: Deadline) -> str:
    from runner.fuzzy.outline import Budget, outline

    snapshot = frame.driver.snapshot(element, deadline, limit=4 * _TREE_LINES)
    budget = Budget(elements=_TREE_LINES, characters=30_000)
    return outline(snapshot, frame.run.secrets.redact, budget=budget, refs=False).text
