"""Reading targets, comparisons of text, and conditions."""

import re
from collections.abc import Mapping
from types import MappingProxyType

from runner.language import plan
from runner.language.diagnostics import regex_fault
from runner.language.templates import without_strings
from runner.language.value_reader import ValueReader
from runner.language.yaml_nodes import YamlNode

_COMPARED = ("name", "label", "text", "id")
_TARGET_KEYS = ("role", *_COMPARED, "css", "within", "has", "nth", "at")
_STATES = ("enabled", "checked", "selected", "focused")
_OF_ONE_MATCH = (*_STATES, "value", "changed", "golden")
_COMPARISONS = ("equals", "contains", "matches")
_WINDOW: Mapping[str, plan.Value] = MappingProxyType({"role": "window"})


def current_window(node: YamlNode) -> plan.TargetSpec:
    return plan.TargetSpec(_WINDOW, node.at)


def target(reader: ValueReader, node: YamlNode) -> plan.TargetSpec:
    return plan.TargetSpec(_target_data(reader, node), node.at)


def target_of(reader: ValueReader, owner: YamlNode, key: str) -> plan.TargetSpec | None:
    node = owner.get(key)
    return target(reader, node) if node else None


def area(reader: ValueReader, node: YamlNode) -> plan.TargetSpec:
    """A target that stands for a whole element."""
    reader.refuse(node, ["at"], "has no meaning here", "only an action's own target takes a point")
    return target(reader, node)


def condition_of(
    reader: ValueReader, owner: YamlNode, key: str, *, after_action: bool = False
) -> plan.Condition | None:
    """None only if the key is absent."""
    node = owner.entries.get(key)
    return _condition(reader, node, after_action) if node else None


def decision_of(reader: ValueReader, owner: YamlNode, key: str) -> plan.Condition | None:
    """An `if` or `until`, where a plain string is an expression and not a target."""
    node = owner.get(key)
    if node and node.is_scalar:
        return plan.ExpressionCondition(at=node.at, expression=reader.expression(node))
    return condition_of(reader, owner, key)


def _target_data(reader: ValueReader, node: YamlNode) -> plan.Value:
    if node.is_scalar:
        if not node.text.strip() and not node.is_blank:
            reader.problems.add(node.at, "the target is empty", "give the name or text to look for")
        return reader.text(node)
    if not node.entries and not node.damaged:
        reader.problems.add(node.at, "the target is empty", "give it a role, name, label or text")
    elif node.entries.keys() & set(_TARGET_KEYS) == {"nth"} and not node.damaged:
        reader.problems.add(node.at, "nth needs something to count", "add a role, name or text")
    data: dict[str, plan.Value] = {}
    for key in _TARGET_KEYS:
        if part := node.get(key):
            if key in _COMPARED:
                data[key] = _match(reader, part)
            elif key in ("within", "has"):
                data[key] = area(reader, part).data
            else:
                data[key] = reader.text_of(node, key) if key == "css" else reader.value(part)
    return MappingProxyType(data)


def _match(reader: ValueReader, node: YamlNode | None) -> plan.Value:
    if node is None or node.is_scalar:
        return reader.value(node)
    if sum(how in node for how in _COMPARISONS) != 1 and not node.damaged:
        reader.problems.add(node.at, "a comparison needs one of equals, contains and matches")
    data = {how: reader.value(node.get(how)) for how in _COMPARISONS if how in node}
    if isinstance(pattern := data.get("matches"), str) and (fault := regex_fault(pattern)):
        advice = "to look for the characters themselves, use contains"
        reader.problems.add(node.entries["matches"].at, fault, advice)
    return MappingProxyType(data | ({"ignore_case": True} if node.flag("ignore_case") else {}))


def _condition(reader: ValueReader, node: YamlNode, after_action: bool) -> plan.Condition:
    at = node.at
    if node.bad:
        return plan.AllOf(at=at, parts=())
    for key, kind in (("all", plan.AllOf), ("any", plan.AnyOf)):
        if key in node:
            parts = tuple(_condition(reader, part, after_action) for part in node.each(key))
            return kind(at=at, parts=parts)
    if "that" in node:
        that = node.get("that")
        if that is None:
            return plan.AllOf(at=at, parts=())
        return plan.ExpressionCondition(at=at, expression=reader.expression(that))
    if _is_comparison(node.text):
        advice = "a string here is text to look for on the screen; write {that: EXPRESSION}"
        reader.problems.add(at, 'this would look for the word "true" or "false"', advice)
    exists = node.flag("exists", True)
    if not exists:
        others = ("text",) if "file" in node else ("count", *_OF_ONE_MATCH)
        reader.refuse(node, others, "cannot hold of something that does not exist", "remove one")
    if "file" in node:
        file, text = reader.text_of(node, "file") or "", _match(reader, node.get("text"))
        return plan.FileCondition(at=at, file=file, exists=exists, text=text)
    if "url" in node or "title" in node:
        url, title = (_match(reader, node.get(key)) for key in ("url", "title"))
        return plan.WindowCondition(at=at, url=url, title=title)
    return _element(reader, node, exists, after_action)


def _is_comparison(text: str) -> bool:
    lone = re.fullmatch(r"\{\{([^{}]*)\}\}", without_strings(text))
    return bool(lone and re.search(r"[<>]|[=!]=", lone[1]) and not re.search(r"\bif\b", lone[1]))


def _element(
    reader: ValueReader, node: YamlNode, exists: bool, after_action: bool
) -> plan.Condition:
    if not after_action:
        why = "has a meaning only in an action's expect"
        reader.refuse(node, ["changed"], why, "it compares with the text just before sending")
    if "golden" not in node:
        reader.refuse(node, ["mask", "tolerance"], "needs golden", "name the picture to compare")
    count = node.get("count")
    if count and count.text != "1":
        why = "is about exactly one match, so it cannot go with count"
        reader.refuse(node, _OF_ONE_MATCH, why, "list two conditions under all:")
    only_states = node.entries and not any(key in node for key in _TARGET_KEYS)
    states = {state: reader.truth(part) for state in _STATES if (part := node.get(state))}
    return plan.ElementCondition(
        at=node.at,
        target=current_window(node) if only_states else target(reader, node),
        exists=exists,
        count=reader.whole_number(count) if count else None,
        states=MappingProxyType(states),
        value=_match(reader, node.get("value")),
        changed=node.flag("changed"),
        golden=_golden(reader, node),
    )


def _golden(reader: ValueReader, node: YamlNode) -> plan.Golden | None:
    name = reader.picture_name(node, "golden")
    if name is None:
        return None
    masks = tuple(area(reader, mask) for mask in node.each("mask"))
    return plan.Golden(name, masks, float(node.literal("tolerance") or 0))
