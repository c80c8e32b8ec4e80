"""Which actions are refused, and which need a person's approval. Pure rules: they send nothing."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from runner.drivers.elements import Element
from runner.errors import Invalid

# From the most lenient to the strictest.
MODES = ("auto", "confirm", "read-only")
# Who may choose without being trusted as the author is.
UNTRUSTED = frozenset({"model", "client"})
_READING_VERBS = frozenset({"open", "hover", "focus", "scroll"})
_AUTHORS_VERBS = frozenset({"run", "write", "upload"})
_IRREVERSIBLE = ("delete", "remove", "pay", "purchase", "send", "transfer", "publish", "deploy")


@dataclass(frozen=True, slots=True)
class Concern:
    rule: str
    message: str


def effective_mode(asked: str) -> str:
    """RECIPE_MODE is a ceiling: the stricter of it and `asked` holds."""
    ceiling = os.environ.get("RECIPE_MODE") or "auto"
    for source, mode in (("RECIPE_MODE", ceiling), ("mode", asked)):
        if mode not in MODES:
            raise Invalid(f'{source} is "{mode}", and must be one of: {", ".join(MODES)}')
    return max(asked, ceiling, key=MODES.index)


def origin(url: str | None) -> str | None:
    if not url:
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return "invalid:"
    host = parts.netloc.rpartition("@")[2].lower()
    return f"{parts.scheme}://{host}" if host else f"{parts.scheme}:"


def refusal(verb: str, mode: str, chosen_by: str) -> Concern | None:
    """What no approval can allow, known before any element is."""
    if mode == "read-only" and verb not in _READING_VERBS:
        return Concern("read-only", f"the mode is read-only, which refuses {verb}")
    if chosen_by in UNTRUSTED and verb in _AUTHORS_VERBS:
        return Concern("verb", f"a {chosen_by} may never {verb}")
    return None


def leaving(destination: str | None, home: str | None) -> Concern | None:
    if destination and origin(destination) != origin(home):
        return Concern("origin", f"it would leave the app's origin for {origin(destination)}")
    return None


def doubt(element: Element | None, words: str, *, commit: bool) -> Concern | None:
    """Why what the author did not choose needs approval. `words` are a menu's or an option's."""
    if commit:
        return Concern("commit", "it is a commit")
    if element is None or not (element.name or element.label or element.text):
        return Concern("unnamed", "its target has no name")
    if element.password:
        return Concern("password", "its target is a password field")
    if element.terminal:
        return Concern("terminal", "its target is a terminal")
    shown = element.text if element.value is None else ""
    for word in re.findall(r"[^\W_]+", f"{element.name} {element.label} {shown} {words}"):
        if word.casefold() in _IRREVERSIBLE:
            return Concern("irreversible", f'"{word}" may be irreversible')
    return None
