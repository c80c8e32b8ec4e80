"""The modes of a run, and the parties that may choose an action."""

from dataclasses import dataclass
from enum import StrEnum

from runner.base import settings
from runner.base.errors import Invalid


class Mode(StrEnum):
    """From the most lenient to the strictest."""

    AUTO = "auto"
    CONFIRM = "confirm"
    READ_ONLY = "read-only"

    @classmethod
    def parse(cls, text: str, source: str) -> "Mode":
        if text not in MODES:
            raise Invalid(f'{source} is "{text}", and must be one of: {", ".join(MODES)}')
        return cls(text)

    @classmethod
    def strictest(cls, *modes: "Mode") -> "Mode":
        return max(modes, key=list(cls).index)


MODES = tuple(mode.value for mode in Mode)


class Chooser(StrEnum):
    """Who chose an action or its target, from the least trusted to the most."""

    CLIENT = "client"
    MODEL = "model"
    LOCK = "lock"
    RECIPE = "recipe"

    @classmethod
    def least_trusted(cls, *choosers: "Chooser") -> "Chooser":
        return cls(min(choosers, key=list(cls).index))

    @property
    def is_trusted(self) -> bool:
        """A lock file is reviewed and committed, so it counts as the author's word."""
        return self in (Chooser.LOCK, Chooser.RECIPE)


@dataclass(frozen=True, slots=True)
class GuardFinding:
    rule: str
    message: str


def effective_mode(asked: str) -> Mode:
    """RECIPE_MODE is a ceiling: the stricter of it and `asked` holds."""
    ceiling = Mode.parse(settings.variable("RECIPE_MODE") or Mode.AUTO, "RECIPE_MODE")
    return Mode.strictest(ceiling, Mode.parse(asked, "mode"))
