"""YAML as it was written: each scalar is its source text, and each node has a place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from runner.base.errors import Position

_WORDS = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]{1,30}|[0-9]{1,30}(\.[0-9]{0,30})?)([eE][-+]?[0-9]{1,2})?")


@dataclass(slots=True, eq=False)
class YamlNode:
    at: Position
    content: str | list[YamlNode] | dict[str, YamlNode]
    # A scalar without quotes, which YAML would give a type.
    plain: bool = False
    # Where its key is, if it is a mapping's value.
    key_at: Position | None = None
    # Reported already. Readers pass over it, so that one mistake makes one message.
    bad: bool = False
    # A mapping that lost an unknown key, which may be the one that now seems to be missing.
    damaged: bool = False

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else ""

    @property
    def items(self) -> list[YamlNode]:
        return self.content if isinstance(self.content, list) else []

    @property
    def entries(self) -> dict[str, YamlNode]:
        return self.content if isinstance(self.content, dict) else {}

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.content, str)

    @property
    def is_list(self) -> bool:
        return isinstance(self.content, list)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.content, dict)

    @property
    def is_blank(self) -> bool:
        """Nothing was written, not even quotes."""
        return self.plain and not self.content

    @property
    def place(self) -> Position:
        return self.key_at or self.at

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def get(self, key: str) -> YamlNode | None:
        found = self.entries.get(key)
        return None if found is None or found.bad else found

    def literal(self, key: str) -> str | None:
        found = self.get(key)
        return found.text if found else None

    def flag(self, key: str, default: bool = False) -> bool:
        found = self.get(key)
        return found.typed() is True if found else default

    def each(self, key: str) -> list[YamlNode]:
        """The sound items of the list under `key`."""
        found = self.get(key)
        return [item for item in found.items if not item.bad] if found else []

    def pairs(self, key: str) -> dict[str, YamlNode]:
        found = self.get(key)
        return found.entries if found else {}

    def descend(self, path: Iterable[str | int]) -> YamlNode:
        node = self
        for part in path:
            node = node.items[part] if isinstance(part, int) else node.entries[part]
        return node

    def walk(self) -> Iterator[YamlNode]:
        yield self
        for child in self.items or self.entries.values():
            yield from child.walk()

    def copy(self) -> YamlNode:
        if self.is_mapping:
            return replace(self, content={key: node.copy() for key, node in self.entries.items()})
        return replace(self, content=[i.copy() for i in self.items] if self.is_list else self.text)

    def texts(self) -> Any:
        """Plain data in which every scalar is text."""
        if self.is_mapping:
            return {key: node.texts() for key, node in self.entries.items()}
        return [item.texts() for item in self.items] if self.is_list else self.text

    def typed(self) -> Any:
        """Plain data as a YAML 1.2 loader, and so an editor, sees it."""
        content = self.content
        if isinstance(content, dict):
            return {key: node.typed() for key, node in content.items()}
        if isinstance(content, list):
            return [item.typed() for item in content]
        if not self.plain:
            return content
        if _INTEGER.fullmatch(content):
            return int(content)
        return float(content) if _FLOAT.fullmatch(content) else _WORDS.get(content, content)
