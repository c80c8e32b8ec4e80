"""What can be asked about one accessible object, and how long each answer may be kept."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple

from runner.drivers.desktop.bridge.bus import ATSPI, Call, first, getter, method

# The extents that GTK3 gives to what is scrolled out of view.
NOWHERE = (-(2**31), -(2**31), 0, 0)


class Life(Enum):
    OBJECT = auto()
    # Until an event names the object, in toolkits that send them.
    EVENT = auto()
    LOOK = auto()


class Fact(NamedTuple):
    call: Call
    decode: Callable[[Any], Any]
    # Stands in when the object has gone, or lacks the interface.
    default: Any
    life: Life


def reference(variant: Any) -> str:
    """An object's bus name followed by its path, or "" for no object."""
    path = variant.get_child_value(1).get_string()
    return "" if path.endswith("/null") else str(variant.get_child_value(0).get_string() + path)


def _children(reply: Any) -> list[str]:
    array = reply.get_child_value(0)
    found = (reference(array.get_child_value(index)) for index in range(array.n_children()))
    return [child for child in found if child]


def _states(reply: Any) -> int:
    return int.from_bytes(reply.get_child_value(0).get_data_as_bytes().get_data(), "little")


def _string(reply: Any) -> str:
    value = reply.get_child_value(0).get_variant()
    return str(value.get_string()) if value.get_type_string() == "s" else ""


def _relations(reply: Any) -> dict[int, list[str]]:
    related: dict[int, list[str]] = {}
    for kind, targets in first(reply):
        related.setdefault(kind, []).extend(name + path for name, path in targets)
    return related


def _extents(reply: Any) -> tuple[int, ...]:
    box = reply.get_child_value(0)
    return tuple(box.get_child_value(index).get_int32() for index in range(4))


FACTS = {
    "role": Fact(
        method("Accessible.GetRole"), lambda r: r.get_child_value(0).get_uint32(), 0, Life.OBJECT
    ),
    "interfaces": Fact(
        method("Accessible.GetInterfaces"),
        lambda r: {name.removeprefix(ATSPI) for name in r.get_child_value(0).get_strv()},
        frozenset(),
        Life.OBJECT,
    ),
    "states": Fact(method("Accessible.GetState"), _states, 0, Life.EVENT),
    "children": Fact(method("Accessible.GetChildren"), _children, (), Life.EVENT),
    "count": Fact(getter("Accessible.ChildCount"), first, 0, Life.EVENT),
    "name": Fact(getter("Accessible.Name"), _string, "", Life.EVENT),
    "description": Fact(getter("Accessible.Description"), _string, "", Life.EVENT),
    "id": Fact(getter("Accessible.AccessibleId"), _string, "", Life.EVENT),
    "relations": Fact(method("Accessible.GetRelationSet"), _relations, {}, Life.EVENT),
    "attributes": Fact(method("Accessible.GetAttributes"), first, {}, Life.EVENT),
    "parent": Fact(
        getter("Accessible.Parent"),
        lambda r: reference(r.get_child_value(0).get_variant()),
        "",
        Life.EVENT,
    ),
    "on_screen": Fact(method("Component.GetExtents", "u", 0), _extents, NOWHERE, Life.LOOK),
    "in_window": Fact(method("Component.GetExtents", "u", 1), _extents, NOWHERE, Life.LOOK),
    "role_now": Fact(method("Accessible.GetRole"), first, 0, Life.LOOK),
    "first_glyph": Fact(method("Text.GetStringAtOffset", "iu", 0, 0), first, "", Life.LOOK),
    "length": Fact(getter("Text.CharacterCount"), first, 0, Life.LOOK),
    "number": Fact(getter("Value.CurrentValue"), first, None, Life.LOOK),
    "minimum": Fact(getter("Value.MinimumValue"), first, 0, Life.LOOK),
    "maximum": Fact(getter("Value.MaximumValue"), first, 0, Life.LOOK),
    "actions": Fact(getter("Action.NActions"), first, 0, Life.LOOK),
    "rows": Fact(getter("Table.NRows"), first, 0, Life.LOOK),
    "columns": Fact(getter("Table.NColumns"), first, 0, Life.LOOK),
}
