"""`invoke`: run one of the actions that an accessible object offers."""

from runner.language.keys import ACCESSIBLE_ACTIONS
from runner.language.verbs import Access
from runner.steps.verb_spec import VerbSpec, action_with_text

VERBS = [
    VerbSpec(
        name="invoke",
        access=Access.GUARDED,
        needs=("target",),
        takes=("value",),
        requires=ACCESSIBLE_ACTIONS,
        instead="use click",
        build=action_with_text,
    )
]
