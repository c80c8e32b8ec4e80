"""`print`: save the page as a PDF."""

from runner.language.keys import TEXT, WEB, Key
from runner.language.verbs import Access, Reach
from runner.steps.verb_spec import VerbSpec
from runner.ui.actions import Action

VERBS = [
    VerbSpec(
        name="print",
        access=Access.AUTHOR,
        needs=("file",),
        takes=("as",),
        options={"file": Key("print: the PDF file to write.", TEXT)},
        requires=WEB,
        instead="print through the app's menu",
        repeatable=True,
        reach=Reach.NOTHING,
        build=lambda arguments: Action(verb="print", text=str(arguments.path("file"))),
        title=lambda arguments: arguments.options["file"],
    )
]
