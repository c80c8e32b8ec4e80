"""`upload`: give files to a page."""

from runner.base.errors import Failed
from runner.language.keys import WEB
from runner.language.verbs import Access, ValueForm
from runner.steps.verb_spec import Arguments, VerbSpec
from runner.ui.actions import Action


def _build(arguments: Arguments) -> Action:
    paths = []
    for name in arguments.items():
        path = arguments.context.path(name)
        if not path.is_file():
            advice = "a path starts at the recipe's folder"
            raise Failed(f"there is no file {name} to upload", advice)
        paths.append(str(path))
    return Action(verb="upload", items=tuple(paths))


VERBS = [
    VerbSpec(
        name="upload",
        access=Access.AUTHOR,
        needs=("target", "value"),
        value=ValueForm.TEXT_OR_LIST,
        labelled=True,
        requires=WEB,
        instead="fill in the app's file chooser",
        finds_hidden=True,
        build=_build,
    )
]
