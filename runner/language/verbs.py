"""What each verb of `act` takes. The schema and docs/language.md are tested against this table."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class VerbSpec:
    # The keys that it cannot do without, and those that it also takes.
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    value: Literal["text", "text or list", "list", "data"] = "text"
    repeatable: bool = False
    # A plain string as its target is a label.
    labelled: bool = False
    # The kinds of app in which it has a meaning. With none, it needs no app.
    apps: tuple[str, ...] = ("browser", "desktop")

    @property
    def keys(self) -> tuple[str, ...]:
        own = (*self.needs, *self.takes)
        finding = ("optional", "fuzzy") if "target" in own else ()
        storing = ("as",) if "download" in own else ()
        return (*own, *finding, *storing, *(("dialog",) if self.apps else ()))


_TARGET = ("target",)
_VALUE = ("value",)
_BOTH = ("target", "value")
_BROWSER = ("browser",)

VERBS = {
    "open": VerbSpec(needs=_VALUE, takes=("download",), repeatable=True, apps=_BROWSER),
    "click": VerbSpec(needs=_TARGET, takes=("button", "clicks", "modifiers", "download")),
    "fill": VerbSpec(needs=_BOTH, takes=("fields",), repeatable=True, labelled=True),
    "type": VerbSpec(needs=_VALUE, takes=_TARGET, labelled=True),
    "press": VerbSpec(needs=_VALUE, takes=("target", "download"), value="text or list"),
    "select": VerbSpec(
        needs=_BOTH, takes=("download",), value="text or list", repeatable=True, labelled=True
    ),
    "check": VerbSpec(needs=_TARGET, repeatable=True, labelled=True),
    "uncheck": VerbSpec(needs=_TARGET, repeatable=True, labelled=True),
    "hover": VerbSpec(needs=_TARGET, repeatable=True),
    "focus": VerbSpec(needs=_TARGET, repeatable=True),
    "scroll": VerbSpec(takes=("target", "direction", "amount"), repeatable=True),
    "drag": VerbSpec(needs=("target", "to")),
    "menu": VerbSpec(needs=_VALUE, takes=("download",), value="list"),
    "invoke": VerbSpec(needs=_TARGET, takes=_VALUE, apps=("desktop",)),
    "upload": VerbSpec(needs=_BOTH, value="text or list", labelled=True, apps=_BROWSER),
    "close": VerbSpec(takes=_TARGET),
    "write": VerbSpec(needs=("file", "value"), takes=("append", "sheet"), value="data", apps=()),
    "run": VerbSpec(needs=_VALUE, takes=("as",), value="list", apps=()),
}
# The keys that some verbs take and others refuse.
VERB_KEYS = frozenset(key for verb in VERBS.values() for key in verb.keys)
