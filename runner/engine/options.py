"""How a run is asked to behave."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from runner.base.errors import Invalid
from runner.guard.policy import Chooser, Mode
from runner.human.answers import Answers, AnswerSource
from runner.human.questions import Prompter


class Screens(StrEnum):
    """Which pictures a run keeps."""

    KEY = "key"
    ALL = "all"
    NONE = "none"

    @classmethod
    def parse(cls, text: str) -> "Screens":
        if text not in SCREENS:
            raise Invalid(f'screens is "{text}", and must be one of: {", ".join(SCREENS)}')
        return cls(text)


SCREENS = tuple(choice.value for choice in Screens)
_NOT_MADE = Answers()


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    out: Path | None = None
    screens: Screens = Screens.KEY
    update_golden: bool = False
    frozen: bool = False
    # PROVIDER:NAME. None leaves it to RECIPE_MODEL, and then the default.
    model: str | None = None
    answers: tuple[tuple[str, str], ...] = ()
    # Made from `answers`, and shared by every copy of these options, so that an answer to one
    # asking is spent once in a whole batch.
    answers_left: AnswerSource = _NOT_MADE
    # Where questions go. None means that nobody is at hand.
    prompter: Prompter | None = None
    mode: Mode = Mode.AUTO
    # CLIENT when an MCP client wrote the recipe, so that each of its actions passes the guards.
    chosen_by: Chooser = Chooser.RECIPE
    # The same for all the runs of one batch, within which a key may have only one set of data.
    batch: str = ""

    def __post_init__(self) -> None:
        if self.answers_left is _NOT_MADE:
            object.__setattr__(self, "answers_left", Answers(self.answers))
