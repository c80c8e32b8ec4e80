"""YAML text to nodes, with anchors and merge keys resolved inside the limits."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from runner.base.errors import Invalid, Position
from runner.language import limits
from runner.language.diagnostics import BadRecipe, Problems, advise
from runner.language.source import Source, decode, read_bytes, refusal, why_unreadable
from runner.language.yaml_errors import explain, no_break_indent, unquoted_template
from runner.language.yaml_nodes import YamlNode

_SURROGATE = re.compile("[\ud800-\udfff]")
_STANDARD_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)")


def load_data(path: Path) -> Any:
    """A YAML or JSON file as dicts, lists and each scalar's source text. An empty one is `{}`."""
    try:
        content = read_bytes(path, limits.DATA_BYTES)
    except (OSError, ValueError) as error:
        raise Invalid(f"cannot read {path}: {why_unreadable(error)}") from error
    problems = Problems()
    source = decode(content, str(path), limits.DATA_BYTES)
    # Without aliases, no file has more nodes than characters.
    root = load(source, problems, max(limits.NODES, len(source.text)))
    problems.raise_any(source.file)
    return {} if root is None or root.is_blank else root.texts()


def load(source: Source, problems: Problems, most_nodes: int = limits.NODES) -> YamlNode | None:
    """The file's one document, blank if it has none. None after a problem that ends the reading."""
    composer = _Composer(source, problems, most_nodes)
    try:
        with warnings.catch_warnings(action="ignore"):
            return composer.document()
    except BadRecipe as stop:
        problems.take(*stop.diagnostics)
    # The scanner lets the others out for a bad escape or directive.
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        problems.take(explain(error, source, composer.index))
    return None


class _Composer:
    def __init__(self, source: Source, problems: Problems, most_nodes: int) -> None:
        self.index = 0
        self._source = source
        self._problems = problems
        self._most_nodes = most_nodes
        self._nodes = 0
        self._anchors: dict[str, YamlNode] = {}
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(source.text)

    def document(self) -> YamlNode:
        root = YamlNode(self._source.position(0), "", plain=True)
        for event in self._events:
            if isinstance(event, events.DocumentStartEvent):
                node = self._node(next(self._events), 1)
                if root.is_blank:
                    root = node
                elif not node.is_blank:
                    at = self._source.position(event.start_mark.index)
                    self._problems.add(at, "a second document starts here", "keep one to a file")
                    break
        return root

    def _node(self, event: Any, depth: int) -> YamlNode:
        self.index = index = event.start_mark.index
        at = self._source.position(index)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, at, depth)
        self._count(at, depth if isinstance(event, events.CollectionStartEvent) else 0)
        if isinstance(event, events.ScalarEvent):
            if not event.style and event.value[:1] == "\xa0" and (pasted := no_break_indent(at)):
                raise BadRecipe([pasted])
            node = YamlNode(at, self._characters(event.value, at), plain=not event.style)
        elif isinstance(event, events.SequenceStartEvent):
            node = YamlNode(at, [self._node(item, depth + 1) for item in self._until_end()])
        elif event.flow_style and self._source.text.startswith("{{", index):
            node = self._unquoted(at, depth)
        else:
            node = YamlNode(at, self._entries(depth))
        if event.tag is not None:
            node.plain &= not str(event.tag).endswith(":str")
            if not _STANDARD_TAG.fullmatch(str(event.tag)):
                node.bad = True
                self._problems.add(at, "YAML reads a leading ! as a tag", "put the text in quotes")
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield event

    def _entries(self, depth: int) -> dict[str, YamlNode]:
        entries: dict[str, YamlNode] = {}
        merged: dict[str, YamlNode] = {}
        for event in self._until_end():
            key = self._node(event, depth + 1)
            value = self._node(next(self._events), depth + 1)
            value.key_at = key.at
            if value.is_blank:
                value.at = key.at
            if key.bad:
                continue
            if not key.is_scalar:
                self._problems.add(key.at, "a key must be text", "put it in quotes")
            elif key.plain and key.text == "<<":
                merged = self._merged(value) | merged
            elif first := entries.get(key.text):
                self._problems.add(
                    key.at,
                    f'"{key.text}" is given twice, first on line {first.place.line}',
                    "remove one; if a new step starts here, put a dash before it",
                )
            else:
                entries[key.text] = value
        return merged | entries

    def _merged(self, value: YamlNode) -> dict[str, YamlNode]:
        merged: dict[str, YamlNode] = {}
        for part in value.items if value.is_list else [value]:
            if not part.is_mapping and not part.bad:
                self._problems.add(value.place, "<< merges only mappings", "write <<: *anchor")
            merged = part.entries | merged
        return merged

    def _alias(self, name: str, at: Position, depth: int) -> YamlNode:
        if name not in self._anchors:
            self._problems.add(
                at,
                f'no anchor "&{name}" is complete before this alias',
                advise(name, self._anchors, "the anchors"),
                "text that starts with * needs quotes",
            )
            return YamlNode(at, "", bad=True)
        self._count_copy(self._anchors[name], at, depth)
        copy = self._anchors[name].copy()
        copy.key_at = None
        return copy

    def _count_copy(self, node: YamlNode, at: Position, depth: int) -> None:
        # Long text weighs more, or a few aliases could multiply it past any limit.
        self._nodes += len(node.text) // 100
        self._count(at, 0 if node.is_scalar else depth)
        for child in node.items or node.entries.values():
            self._nodes += node.is_mapping
            self._count_copy(child, at, depth + 1)

    def _count(self, at: Position, depth: int) -> None:
        self._nodes += 1
        if depth > limits.NESTING:
            message = f"the file is nested deeper than the limit of {limits.NESTING} levels"
            raise refusal(at, message, "move the inner steps to a recipe of their own, and use it")
        if self._nodes > self._most_nodes:
            message = f"the file has more than the limit of {self._most_nodes:,} nodes"
            raise refusal(at, message, "an alias counts as a copy; keep data in a file of its own")

    def _unquoted(self, at: Position, depth: int) -> YamlNode:
        self._problems.take(unquoted_template(at))
        level = 1
        while level:
            event = next(self._events)
            level += isinstance(event, events.CollectionStartEvent)
            level -= isinstance(event, events.CollectionEndEvent)
            self._count(at, depth + level - 2)
        return YamlNode(at, "", bad=True)

    def _characters(self, text: str, at: Position) -> str:
        """JSON writes a character past U+FFFF as two escapes, which the scanner leaves apart."""
        if not _SURROGATE.search(text):
            return text
        units = text.encode("utf-16", "surrogatepass")
        try:
            return units.decode("utf-16")
        except UnicodeDecodeError:
            self._problems.add(at, "this holds half of a \\u pair", "type the character itself")
            return units.decode("utf-16", "replace")
