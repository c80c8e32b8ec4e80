"""`check` and `uncheck`: bring a box into a state, whichever it is in now."""

from runner.language.verbs import Access
from runner.steps.verb_spec import VerbSpec

VERBS = [
    VerbSpec(name=name, access=Access.GOAL, needs=("target",), labelled=True, repeatable=True)
    for name in ("check", "uncheck")
]
