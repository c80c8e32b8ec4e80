"""What came of a step, judged from the screens before and after it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from runner.authoring.expectations import Backdrop, expectation
from runner.recorder.recorded_steps import RecordedStep
from runner.ui.elements import Snapshot, SnapshotNode

_SETTING = ("fill", "select", "check", "uncheck")


def expected(
    before: Snapshot, after: Snapshot, backdrop: Backdrop, earlier: Sequence[RecordedStep]
) -> dict[str, Any] | None:
    """A form that has been emptied for the next entry tells of success too."""
    if found := expectation(before, after, backdrop):
        return found
    fields = (node.element for node, _ in after.walk() if node.element.editable)
    empty = {field.handle for field in fields if field.value == "" and not field.password}
    for step in takewhile(lambda step: step.verb in _SETTING, reversed(earlier)):
        # A combo box's input may be empty beside the option that it holds.
        was_typed = step.verb == "fill" and step.value
        if was_typed and step.label and step.element and step.element.handle in empty:
            return {"label": step.label, "value": ""}
    return None


def differ(before: Snapshot, after: Snapshot) -> bool:
    """In more than the focus, the scrolling, and how a field spells its value."""

    def content(screen: Snapshot) -> list[object]:
        return [
            (each.handle, each.name, each.checked, each.selected, text)
            for node, _ in screen.walk()
            for each in [node.element]
            for text in [each.text if each.value is None and not node.children else ""]
        ]

    return content(before) != content(after)


def opened_list(step: RecordedStep, after: Snapshot) -> bool:
    """Whether `step` is a key on a combo box that is still there, and has brought up options."""

    def options(screen: Snapshot) -> set[str]:
        elements = (node.element for node, _ in screen.walk())
        return {each.handle for each in elements if each.role in ("option", "menuitem")}

    is_there = any(step.acts_on(node.element) for node, _ in after.walk())
    return bool(is_there and step.before and options(after) - options(step.before))


def opened_menu(step: RecordedStep, after: Snapshot) -> bool:
    """Whether the item that `step` chose is still there, and has only brought up more."""

    def items(within: Snapshot | SnapshotNode) -> set[str]:
        return {n.element.handle for n, _ in within.walk() if n.element.role.startswith("menuitem")}

    item = next((node for node, _ in after.walk() if step.acts_on(node.element)), None)
    return bool(
        item and step.before and (len(items(item)) > 1 or items(after) - items(step.before))
    )
