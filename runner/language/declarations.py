"""What a recipe declares before its steps: inputs and apps."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from runner.base.errors import Failed, Position
from runner.language import plan
from runner.language.conditions import area
from runner.language.diagnostics import advise
from runner.language.schema_errors import report_blank
from runner.language.steps.observe import TABLE_OPTIONS
from runner.language.templates import render, templates_in
from runner.language.value_reader import ValueReader
from runner.language.yaml_nodes import YamlNode

_OPTION_TYPES = {"decimal": "number", "format": "date", **dict.fromkeys(TABLE_OPTIONS, "table")}
_SETTINGS = {
    "browser": ("url", "browser", "cdp", "profile", "viewport", "headed", "locale", "serve"),
    "desktop": ("launch", "attach", "env", "home"),
}


def read_inputs(reader: ValueReader, root: YamlNode) -> Mapping[str, plan.Input]:
    declared = root.pairs("inputs").items()
    return MappingProxyType(
        {reader.variable(name, node, is_key=True): _input(reader, node) for name, node in declared}
    )


def read_apps(reader: ValueReader, root: YamlNode) -> Mapping[str, plan.App]:
    if "apps" in root and not root.get("apps"):
        # A stand-in, so that no step is blamed for having no app.
        return {"": plan.App(at=root.at, name="", kind="", settings={})}
    declared = root.pairs("apps").items()
    return MappingProxyType({name: _app(reader, name, node) for name, node in declared})


def check_arguments(
    reader: ValueReader, step: YamlNode, used: plan.Plan, given: Mapping[str, plan.Value]
) -> None:
    """A step's `with` against the inputs of the recipe that it uses."""
    file = step.entries["use"]
    unknown = [name for name in given if name not in used.inputs]
    for name, node in step.pairs("with").items():
        if name in unknown:
            advice = advise(name, used.inputs, "its inputs") or "it has no inputs"
            reader.problems.add(node.place, f'{file.text} has no input "{name}"', advice)
        elif given[name] is not None and not any(templates_in(given[name])):
            _check_value(reader, used.inputs[name], given[name], node.at)
    if unknown or step.damaged or ("with" in step and not step.get("with")):
        return
    for name, declared in used.inputs.items():
        if name not in given and declared.default is None and declared.env is None:
            message = f'{file.text} needs the input "{name}"'
            reader.problems.add(file.at, message, f"add with: {{{name}: …}}")


def _input(reader: ValueReader, node: YamlNode) -> plan.Input:
    kind = node.literal("type") or "string"
    sound = node.get("type") or "type" not in node
    for option, needed in _OPTION_TYPES.items():
        if sound and kind != needed and (option, kind) != ("decimal", "integer"):
            reader.refuse(node, [option], f"is for type: {needed}", "change the type, or remove it")
    default = node.entries.get("default")
    declared = plan.Input(
        at=node.place,
        type=kind,
        default=_as_written(reader, default) if default else None,
        env=reader.fixed(node, "env"),
        secret=node.flag("secret"),
        description=node.literal("description"),
        options=MappingProxyType(
            {option: text for option in _OPTION_TYPES if (text := reader.fixed(node, option))}
        ),
    )
    if default and sound and not default.bad and not default.is_blank:
        _check_value(reader, declared, declared.default, default.at)
    return declared


def _as_written(reader: ValueReader, node: YamlNode) -> plan.Value:
    if node.is_mapping:
        return MappingProxyType({k: _as_written(reader, v) for k, v in node.entries.items()})
    if node.is_blank:
        report_blank(node, reader.problems)
    return tuple(_as_written(reader, item) for item in node.items) if node.is_list else node.text


def _check_value(
    reader: ValueReader, declared: plan.Input, value: plan.Value, at: Position
) -> None:
    if declared.type in ("list", "table"):
        return
    if isinstance(value, tuple | Mapping):
        message = f"an input of type {declared.type} takes a single value"
        reader.problems.add(at, message, "give it type: list or type: table, or quote the text")
    elif declared.type not in ("string", "path") and not declared.secret:
        from runner.data.values import convert

        try:
            convert(render(value, {}), declared.type, folder=Path(), options=declared.options)
        except Failed as error:
            reader.problems.add(at, error.message, *error.hints)


def _app(reader: ValueReader, name: str, node: YamlNode) -> plan.App:
    starts = [key for key in node.entries if key in ("url", "launch", "attach")]
    if not starts:
        if not node.bad and not node.damaged:
            advice = "give url for a web page, and launch or attach for a desktop application"
            reader.problems.add(node.place, f'the app "{name}" does not say what it is', advice)
        return plan.App(at=node.place, name=name, kind="", settings={})
    kind, other = ("browser", "desktop") if starts[0] == "url" else ("desktop", "browser")
    why = f"is for a {other} app, and {starts[0]} makes this a {kind} app"
    reader.refuse(node, _SETTINGS[other], why, "remove it, or declare a second app")
    for attaching, starting in (("attach", "launch env home"), ("cdp", "profile headed")):
        if attaching in node and attaching in _SETTINGS[kind]:
            advice = f"{attaching} joins a program that is running already"
            reader.refuse(node, starting.split(), f"cannot go with {attaching}", advice)
    settings = {key: _setting(reader, node, key) for key in _SETTINGS[kind] if node.get(key)}
    return plan.App(
        at=node.place,
        name=name,
        kind=kind,
        settings=MappingProxyType(settings),
        startup=reader.duration(node.get("startup")) or 30,
        dismiss=tuple(area(reader, item) for item in node.each("dismiss")),
    )


def _setting(reader: ValueReader, app: YamlNode, key: str) -> plan.Value:
    node = app.entries[key]
    if key == "viewport":
        return tuple(reader.whole_number(side) for side in app.each(key))
    if key == "headed":
        return reader.truth(node)
    return reader.text_of(app, key) if node.is_scalar else reader.value(node)
