"""`act`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from runner.language import plan, templates
from runner.language.conditions import condition_of, target_of
from runner.language.diagnostics import either
from runner.language.value_reader import ValueReader
from runner.language.verbs import VERB_KEYS, VERBS, VerbSpec
from runner.language.yaml_nodes import YamlNode
from runner.ui.keys import parse_chord, parse_modifier

_TEXT_OPTIONS = ("button", "clicks", "direction", "amount", "file", "sheet", "download")
_LISTS = {
    "menu": "write the path as [File, Save As...]",
    "run": "write [program, argument, …]; no shell splits or expands it",
}


def read_act(reader: ValueReader, node: YamlNode, common: dict[str, Any]) -> plan.Step:
    name = node.literal("act") or ""
    # After a bad verb, the rest is still read for its own mistakes.
    verb = VERBS.get(name, VerbSpec(value="data", repeatable=True))
    commit = node.flag("commit") or "once" in node
    if name:
        _check_keys(reader, node, name, verb)
    _check_marks(reader, node, commit)
    act = plan.Act(
        **common,
        verb=name,
        target=target_of(reader, node, "target"),
        value=_value(reader, node.get("value"), name, verb),
        fields=tuple(
            (
                reader.template(label, replace(value, at=value.place)),
                reader.value(value, "booleans"),
            )
            for label, value in node.pairs("fields").items()
        ),
        to=target_of(reader, node, "to"),
        options=_options(reader, node),
        expect=condition_of(reader, node, "expect", after_action=True),
        fails_if=condition_of(reader, node, "fails_if"),
        optional=node.flag("optional"),
        commit=commit,
        repeatable=node.flag("repeatable", verb.repeatable) and not commit,
        fuzzy=reader.text_of(node, "fuzzy"),
    )
    if "once" not in node:
        return act
    return plan.Group(
        at=act.at,
        app=act.app,
        app_at=act.app_at,
        timeout=act.timeout,
        when=act.when,
        once=reader.text_of(node, "once"),
        steps=(replace(act, when=None),),
    )


def _check_keys(reader: ValueReader, node: YamlNode, name: str, verb: VerbSpec) -> None:
    refused = [key for key in node.entries if key in VERB_KEYS and key not in verb.keys]
    for key in refused:
        takers = [other for other in VERBS if key in VERBS[other].keys]
        own = f"{name} takes {either((*verb.needs, *verb.takes), 'and')}"
        hint = f"{own}; {key} is for {either(takers)}" if len(takers) < 4 else own
        reader.problems.add(node.entries[key].place, f'{name} does not take "{key}"', hint)
    needs = [key for key in verb.needs if key != "target" or "fuzzy" not in node]
    finds = any(key in node for key in ("target", "fields", "fuzzy"))
    if "fields" in node and "fields" in verb.keys:
        needs = []
        reader.refuse(node.entries.get("target", node), ["at"], "has no meaning with fields")
        advice = "fields finds each control by its label; put the other in a step of its own"
        reader.refuse(node, ["value", "fuzzy"], "cannot go with fields", advice)
    if "direction" in verb.keys and "direction" not in node:
        needs = [] if finds else ["direction"]
        reader.refuse(node, ["amount"], "needs a direction", "add direction: down")
    if "download" in verb.keys and "download" not in node:
        reader.refuse(node, ["as"], "has nothing to store", "add download, or read with observe")
    if not finds and "optional" in verb.keys and "target" not in needs:
        reader.refuse(
            node, ["optional"], "needs a target", "it skips an action whose target is absent"
        )
    missing = [f'"{key}"' for key in needs if key not in node]
    if missing and not node.damaged:
        hint = "or give fields, a mapping of labels to values" if "fields" in verb.keys else ""
        reader.problems.add(node.at, f"{name} needs {either(missing, 'and')}", hint)


def _check_marks(reader: ValueReader, node: YamlNode, commit: bool) -> None:
    if "fuzzy" in node and node.flag("optional"):
        advice = "a model would look for what may rightly be absent; remove one of the two"
        reader.refuse(node, ["optional"], "cannot go with fuzzy", advice)
    if not commit:
        return
    if "expect" not in node and not node.damaged:
        reader.problems.add(
            node.entries["commit" if node.flag("commit") else "once"].place,
            'a commit needs "expect"',
            "add the condition that shows it worked, such as expect: Payment sent",
        )
    marks = [key for key in ("optional", "repeatable") if node.flag(key)]
    reader.refuse(node, marks, "cannot be true of a commit", "remove it")
    if not node.flag("commit", True):
        reader.refuse(node, ["commit"], "cannot be false beside once", "remove one of the two")


def _value(reader: ValueReader, node: YamlNode | None, name: str, verb: VerbSpec) -> plan.Value:
    if node is None or verb.value == "data":
        return reader.value(node, "booleans")
    value = reader.value(node)
    if verb.value == "list":
        fits = node.is_list or (isinstance(value, plan.Template) and templates.is_lone(value))
    else:
        fits = node.is_scalar or (node.is_list and verb.value != "text")
    if "value" not in verb.keys or node.is_blank:
        return value
    if not fits or not all(item.is_scalar for item in node.items):
        wanted = {"text": "text", "list": "a list of texts"}.get(
            verb.value, "text or a list of texts"
        )
        advice = _LISTS.get(name, 'put text in quotes if it starts with [ or {, or holds ": "')
        reader.problems.add(node.at, f"the value of {name} must be {wanted}", advice)
    elif value == ():
        reader.problems.add(node.at, f"the value of {name} is an empty list", _LISTS.get(name, ""))
    elif name == "press":
        _check_names(reader, node, parse_chord)
    return value


def _options(reader: ValueReader, node: YamlNode) -> Mapping[str, plan.Value]:
    options: dict[str, plan.Value] = dict(reader.texts_of(node, _TEXT_OPTIONS))
    if "append" in node:
        options["append"] = node.flag("append")
    if dialog := node.get("dialog"):
        options["dialog"] = reader.value(dialog)
    if modifiers := node.get("modifiers"):
        _check_names(reader, modifiers, parse_modifier)
        held = reader.value(modifiers)
        options["modifiers"] = (held,) if isinstance(held, str) else held
    return MappingProxyType(options)


def _check_names(reader: ValueReader, node: YamlNode, parse: Callable[[str], object]) -> None:
    for item in node.items or [node]:
        if not item.bad and not item.is_blank and isinstance(reader.text(item), str):
            try:
                parse(item.text)
            except ValueError as error:
                message, _, advice = str(error).rpartition("; ")
                reader.problems.add(item.at, message or advice, advice if message else "")
