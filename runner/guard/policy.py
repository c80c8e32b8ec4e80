"""The modes, and what is refused before any element is known. Pure rules: they send nothing."""

from dataclasses import dataclass

from runner.base import settings
from runner.base.errors import Invalid

# From the most lenient to the strictest.
MODES = ("auto", "confirm", "read-only")
# From the least trusted to the most.
CHOOSERS = ("client", "model", "lock", "recipe")
# Who may choose without being trusted as the author is.
UNTRUSTED = frozenset({"model", "client"})
_READING_VERBS = frozenset({"open", "hover", "focus", "scroll"})
_AUTHORS_VERBS = frozenset({"run", "write", "upload"})


@dataclass(frozen=True, slots=True)
class GuardFinding:
    rule: str
    message: str


def effective_mode(asked: str) -> str:
    """RECIPE_MODE is a ceiling: the stricter of it and `asked` holds."""
    ceiling = settings.variable("RECIPE_MODE") or "auto"
    for source, mode in (("RECIPE_MODE", ceiling), ("mode", asked)):
        if mode not in MODES:
            raise Invalid(f'{source} is "{mode}", and must be one of: {", ".join(MODES)}')
    return max(asked, ceiling, key=MODES.index)


def refusal(verb: str, mode: str, chosen_by: str) -> GuardFinding | None:
    """What no approval can allow."""
    if mode == "read-only" and verb not in _READING_VERBS:
        return GuardFinding("read-only", "the mode is read-only")
    if chosen_by in UNTRUSTED and verb in _AUTHORS_VERBS:
        return GuardFinding("verb", f"a {chosen_by} may never {verb}")
    return None
