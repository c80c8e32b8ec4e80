"""`hover`."""

from runner.language.verbs import Access, Reach
from runner.steps.verb_spec import VerbSpec

VERBS = [
    VerbSpec(
        name="hover",
        access=Access.GOAL,
        needs=("target",),
        repeatable=True,
        read_only=True,
        reach=Reach.NOTHING,
    )
]
