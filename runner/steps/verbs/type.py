"""`type`: enter text key by key."""

from runner.language.verbs import Access, Reach
from runner.steps.verb_spec import VerbSpec, action_with_text

VERBS = [
    VerbSpec(
        name="type",
        access=Access.GOAL,
        needs=("value",),
        takes=("target",),
        labelled=True,
        reach=Reach.KEYBOARD,
        enters_text=True,
        build=action_with_text,
    )
]
