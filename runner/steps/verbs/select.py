"""`select`: choose options by their text."""

from runner.language.verbs import DOWNLOAD, Access, ValueForm
from runner.steps.verb_spec import VerbSpec, action_with_items

VERBS = [
    VerbSpec(
        name="select",
        access=Access.GOAL,
        needs=("target", "value"),
        takes=("download",),
        options={"download": DOWNLOAD},
        value=ValueForm.TEXT_OR_LIST,
        labelled=True,
        repeatable=True,
        build=action_with_items,
    )
]
