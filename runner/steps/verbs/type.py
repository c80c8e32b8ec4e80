"""`type`: enter text key by key."""

from runner.language.verbs import Access, Reach
from runner.steps.typed_text import typing_action
from runner.steps.verb_spec import Arguments, VerbSpec
from runner.ui.actions import Action


def _build(arguments: Arguments) -> Action:
    scope = arguments.context.scope
    return typing_action(scope, arguments.value, all_data=arguments.value_is_data)


VERBS = [
    VerbSpec(
        name="type",
        access=Access.GOAL,
        needs=("value",),
        takes=("target",),
        labelled=True,
        reach=Reach.KEYBOARD,
        enters_text=True,
        build=_build,
    )
]
