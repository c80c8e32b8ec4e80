"""`NAME.lock.yaml`: what a model decided for a recipe's marked steps."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from runner.base.bundled import bundled
from runner.base.errors import Invalid, Position
from runner.base.files import write_atomically
from runner.base.project import shown
from runner.base.text import shorten
from runner.data.file_lock import locked
from runner.drivers.target_generation import to_inline_yaml
from runner.language import limits
from runner.language.diagnostics import BadRecipe, Problems
from runner.language.plan import Plan
from runner.language.source import Source, decode, read_bytes, why_unreadable
from runner.language.yaml_loader import load

VERSION = 1
_HEADER = """\
# What a model decided for this recipe's marked steps. Review a change here as you would one in
# the recipe. An entry lapses when its step is edited; delete one to have it decided again.
"""
_ADVICE = "mend the lock file, or delete it to have its steps decided again"


@dataclass(frozen=True, slots=True, kw_only=True)
class LockEntry:
    """Targets and values are as a recipe would spell them, so their texts are templates."""

    # The step's description or instruction, for people.
    step: str
    # A fuzzy step has a target. A goal has actions: `act`, and perhaps `target` and `value`.
    target: Any = None
    actions: tuple[dict[str, Any], ...] = ()
    reason: str = ""
    model: str = ""
    at: Position | None = field(default=None, compare=False)

    @property
    def decision(self) -> str:
        """On one line."""
        return to_inline_yaml(self.target or list(self.actions), templates=True)


def lock_path(plan: Plan) -> Path:
    return plan.path.with_name(f"{plan.path.stem}.lock.yaml")


def digests(plan: Plan) -> dict[int, str]:
    """By each marked step's `id()`, in the recipe's order. Steps that read the same are counted."""
    seen: Counter[str] = Counter()
    keys = {}
    for step in plan.walk():
        if step.digest:
            seen[step.digest] += 1
            keys[id(step)] = step.digest + (f"-{seen[step.digest]}" * (seen[step.digest] > 1))
    return keys


def read_text(path: Path) -> str | None:
    try:
        return decode(read_bytes(path, limits.DATA_BYTES), shown(path), limits.DATA_BYTES).text
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Invalid(f"cannot read {shown(path)}: {why_unreadable(error)}") from error


def parse(text: str, path: Path) -> dict[str, LockEntry]:
    problems = Problems()
    root = load(Source(text, shown(path)), problems)
    try:
        problems.raise_any(shown(path))
    except BadRecipe as error:
        first = error.diagnostics[0]
        raise Invalid(first.message, _ADVICE, at=first.at) from error
    if root is None or root.is_blank:
        return {}
    version = root.get("version")
    if version and isinstance(number := version.typed(), int) and number > VERSION:
        message = f"this lock file has version {number}, and this runner reads {VERSION}"
        raise Invalid(message, "upgrade recipe-runner", at=version.at)
    if fault := best_match(_validator().iter_errors(root.typed())):
        at = root.descend(fault.absolute_path).at
        raise Invalid(f"this is no lock file: {shorten(fault.message, 200)}", _ADVICE, at=at)
    entries = {}
    for node in root.each("entries"):
        data = node.texts()
        digest, actions = data.pop("digest"), tuple(data.pop("actions", ()))
        entries[digest] = LockEntry(**data, actions=actions, at=node.at)
    return entries


def write(plan: Plan, changed: Mapping[str, LockEntry]) -> None:
    """Merge into the file as it is now, which another run may have written meanwhile."""
    path = lock_path(plan)
    with locked(path):
        before = read_text(path) or ""
        entries = parse(before, path) | dict(changed)
        kept = [_spelled(key, entries[key]) for key in digests(plan).values() if key in entries]
        text = f"{_HEADER}version: {VERSION}\nentries:\n" + "\n".join(kept)
        if text != before:
            write_atomically(path, text.encode())


def _spelled(digest: str, entry: LockEntry) -> str:
    def line(key: str, value: Any) -> str:
        return f"{key}: {to_inline_yaml(value, templates=True)}"

    lines = [line("step", entry.step), line("digest", digest)]
    if entry.actions:
        lines += [
            "actions:",
            *(f"  - {to_inline_yaml(each, templates=True)}" for each in entry.actions),
        ]
    else:
        lines.append(line("target", entry.target))
    lines += [line(key, text) for key in ("reason", "model") if (text := getattr(entry, key))]
    return "  - " + "\n    ".join(lines) + "\n"


@cache
def _validator() -> Draft202012Validator:
    return Draft202012Validator(json.loads((bundled("schemas") / "lock.schema.json").read_bytes()))
