"""A recipe in the making, and its YAML, laid out as a person would write it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runner.drivers.target_generation import as_literal, to_inline_yaml
from runner.ui.targets import quote

_WIDTH = 100
# The keys whose text comes from the job, and so may stand for a variable.
_JOB_KEYS = frozenset({"target", "to", "value", "fields", "expect", "wait_for", "observe"})
_FIXED_KEYS = frozenset({"role", "id", "label"})


class TemplateText(str):
    """A template. Any other text in a draft is data, and is spelled so that it stays so."""


@dataclass
class RecipeDraft:
    name: str = ""
    inputs: dict[str, dict[str, Any]] = field(default_factory=dict)
    apps: dict[str, dict[str, Any]] = field(default_factory=dict)
    steps: list[dict[str, Any]] = field(default_factory=list)
    outputs: dict[str, TemplateText] = field(default_factory=dict)

    def secret(self, name: str, env: str) -> TemplateText:
        self.inputs[name] = {"secret": True, "env": env}
        return variable(name)

    def to_yaml(self) -> str:
        sections = [f"version: 1\nname: {_flow(self.name)}" if self.name else "version: 1"]
        for key, entries in (("inputs", self.inputs), ("apps", self.apps)):
            if entries:
                sections.append("\n".join(_entry(key, entries, 0, block=True)))
        sections.append("steps:\n" + "\n".join(step_yaml(step) for step in self.steps))
        if self.outputs:
            sections.append("\n".join(_entry("outputs", self.outputs, 0, block=True)))
        return "\n\n".join(sections) + "\n"


def variable(name: str) -> TemplateText:
    return TemplateText(f"{{{{ {name} }}}}")


def identifier(text: str, fallback: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")
    return name if name[:1].isalpha() else fallback


def app_entry(url: str | None, command: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    """A name for the app, and its entry under `apps`."""
    if url:
        return "site", {"url": url}
    return identifier(Path(command[0]).name, "app"), {"launch": list(command)}


def step_yaml(step: Mapping[str, Any]) -> str:
    first, *rest = (line for key, value in step.items() for line in _entry(key, value, 4))
    return "\n".join([f"  - {first.lstrip()}", *rest])


def with_variables(step: Mapping[str, Any], values: Mapping[str, str]) -> dict[str, Any]:
    """The step, with each of `values` that stands alone in its texts replaced by its name."""
    names = {text: name for name, text in values.items() if text.strip()}
    if not names:
        return dict(step)
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?<!\w[.,-])({longest_first})(?![.,-]?\w)")

    def replaced(value: Any) -> Any:
        if isinstance(value, dict):
            return {k: v if k in _FIXED_KEYS else replaced(v) for k, v in value.items()}
        if isinstance(value, list):
            return [replaced(item) for item in value]
        if (
            not isinstance(value, str)
            or isinstance(value, TemplateText)
            or not pattern.search(value)
        ):
            return value
        parts = enumerate(pattern.split(value))
        return TemplateText(
            "".join(variable(names[text]) if i % 2 else as_literal(text) for i, text in parts)
        )

    return {key: replaced(value) if key in _JOB_KEYS else value for key, value in step.items()}


def _entry(key: str, value: Any, indent: int, *, block: bool = False) -> list[str]:
    line = f"{' ' * indent}{_flow(key)}: {_flow(value)}"
    if not isinstance(value, dict) or not (block or len(line) > _WIDTH):
        return [line]
    inner = (line for name, item in value.items() for line in _entry(name, item, indent + 2))
    return [f"{' ' * indent}{_flow(key)}:", *inner]


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    return quote(value) if isinstance(value, TemplateText) else to_inline_yaml(value)
