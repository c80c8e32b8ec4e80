"""`focus`: give the keyboard to an element, a window or a tab."""

from runner.language.verbs import Access
from runner.steps.verb_spec import VerbSpec

VERBS = [
    VerbSpec(
        name="focus",
        access=Access.MCP_TOOL,
        needs=("target",),
        repeatable=True,
        read_only=True,
        activates=False,
        switches_page=True,
    )
]
