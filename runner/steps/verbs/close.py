"""`close`: close a window or a tab."""

from runner.language.verbs import Access
from runner.steps.verb_spec import VerbSpec

VERBS = [VerbSpec(name="close", access=Access.MCP_TOOL, takes=("target",), switches_page=True)]
