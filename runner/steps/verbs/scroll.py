"""`scroll`: bring an element into view, or move by pages."""

from runner.data.values import parse_number
from runner.language.keys import TEMPLATE_PATTERN, Key, choice_or_template
from runner.language.verbs import Access, Reach
from runner.steps.verb_spec import Arguments, VerbSpec
from runner.ui.actions import Action

DIRECTIONS = ("up", "down", "left", "right")
_PAGES = {
    "title": "a number of pages above 0",
    "type": ["number", "string"],
    "exclusiveMinimum": 0,
    "maximum": 100000,
    "pattern": TEMPLATE_PATTERN,
    "default": 1,
}
_OPTIONS = {
    "direction": Key("scroll: which way.", choice_or_template(DIRECTIONS)),
    "amount": Key("scroll: how far, in visible pages.", _PAGES),
}


def _build(arguments: Arguments) -> Action:
    if "direction" not in arguments.options:
        return Action(verb="scroll")
    direction = arguments.one_of("direction", DIRECTIONS)
    amount = float(parse_number(arguments.text("amount", "1"), "."))
    return Action(verb="scroll", direction=direction, amount=amount)


VERBS = [
    VerbSpec(
        name="scroll",
        access=Access.GOAL,
        takes=("target", *_OPTIONS),
        options=_OPTIONS,
        repeatable=True,
        read_only=True,
        reach=Reach.NOTHING,
        build=_build,
    )
]
