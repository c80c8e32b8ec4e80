"""Targets and elements as JSON, for both sides of the bridge."""

from dataclasses import asdict, fields, is_dataclass
from typing import Any

from runner.base.errors import Failed
from runner.ui.elements import Box, Element
from runner.ui.targets import Target, TextMatch


class NeedsWindows(Failed):
    """The request has done nothing yet, and is to be made again with the app's X windows."""


def target_to_wire(target: Target) -> dict[str, Any]:
    wire = {}
    for key in (each.name for each in fields(target) if each.compare):
        value = getattr(target, key)
        if isinstance(value, Target):
            wire[key] = target_to_wire(value)
        elif value is not None:
            wire[key] = asdict(value) if is_dataclass(type(value)) else value
    return wire


def target_from_wire(data: dict[str, Any]) -> Target:
    keys = dict(data)
    for key, value in data.items():
        if isinstance(value, dict):
            keys[key] = target_from_wire(value) if key in ("has", "within") else TextMatch(**value)
    return Target(**keys)


def element_from_wire(data: dict[str, Any]) -> Element:
    keys: dict[str, Any] = data | {"box": data["box"] and Box(*data["box"])}
    return Element(**keys)
