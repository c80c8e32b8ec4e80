"""`press`: keys and shortcuts."""

from runner.language.verbs import DOWNLOAD, Access, Reach, ValueForm
from runner.steps.verb_spec import Arguments, VerbSpec, whole_value
from runner.ui.actions import Action
from runner.ui.keys import parse_chord


def _build(arguments: Arguments) -> Action:
    return Action(verb="press", chords=tuple(map(parse_chord, arguments.items())))


VERBS = [
    VerbSpec(
        name="press",
        access=Access.GOAL,
        needs=("value",),
        takes=("target", "download"),
        options={"download": DOWNLOAD},
        value=ValueForm.TEXT_OR_LIST,
        parse_value=parse_chord,
        reach=Reach.KEYBOARD,
        summarize=lambda action: ", ".join(map(str, action.chords)),
        build=_build,
        title=whole_value,
    )
]
