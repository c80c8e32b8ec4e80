"""`ask_human`."""

from runner.engine.asking import ask
from runner.engine.run import Frame
from runner.engine.steps.dispatch import perform
from runner.errors import Declined, Failed
from runner.language.plan import AskHuman
from runner.language.templates import to_text
from runner.people.questions import YES, Question


@perform.register
def _ask_human(step: AskHuman, frame: Frame) -> None:
    text = frame.scope.text(step.question)
    if step.store is None:
        if ask(frame, Question(text=text, kind="approval"), step.timeout) != YES:
            raise Declined(f"the answer was no: {text}")
        return
    choices = () if step.choices is None else frame.scope.render(step.choices)
    if step.choices is not None and not (isinstance(choices, list) and choices):
        raise Failed("choices must be a list of at least one answer")
    question = Question(
        text=text,
        kind="choice" if choices else "text",
        choices=tuple(map(to_text, choices)),
        secret=step.secret,
    )
    frame.scope.store(step.store, ask(frame, question, step.timeout), secret=step.secret)
