"""Putting a question to a person, for `ask_human` and for the guards alike."""

from collections.abc import Sequence
from dataclasses import replace

from runner.base.clock import Deadline
from runner.base.errors import NeedsHuman
from runner.base.secrets import HIDDEN, Secrets
from runner.engine.context import StepContext
from runner.engine.queries.screenshots import screen_png
from runner.evidence.events import Answered, Asked
from runner.human.questions import Question


def ask(context: StepContext, question: Question, timeout: float | None = None) -> str:
    """`question` may hold secrets. People see it redacted, and a choice comes back as it was."""
    run = context.run
    labels = _labels(question.choices, run.secrets)
    question = replace(question, text=run.secrets.redact(question.text), id=context.step_id)
    shown = replace(question, choices=tuple(labels), picture=lambda: screen_png(context))
    run.emit(Asked(step=context.step, question=shown.text, kind=shown.kind, choices=shown.choices))
    answer, route = run.options.answers_left.take(shown, also=question), "--answer"
    if answer is None:
        if run.options.prompter is None:
            raise NeedsHuman(f"nobody is there to answer: {shown.text}", _advice(shown))
        route = run.options.prompter.name
        deadline = None if timeout is None else Deadline.after(timeout)
        answer = run.options.prompter.ask(shown, deadline)
        if answer is None:
            waited = f" in {deadline}" if deadline and deadline.passed else ""
            raise NeedsHuman(f"no answer came{waited}: {shown.text}")
    meant = labels.get(answer, answer)
    if question.secret:
        run.secrets.add(meant)
    run.emit(Answered(step=context.step, answer=HIDDEN if question.secret else answer, route=route))
    return meant


def _labels(choices: Sequence[str], secrets: Secrets) -> dict[str, str]:
    """From each choice as it is shown to the choice. Hidden ones are told apart by number."""
    shown = {choice: secrets.redact(choice) for choice in choices}
    texts = list(shown.values())
    return {
        text if texts.count(text) == 1 else f"{text} ({number})": choice
        for number, (choice, text) in enumerate(shown.items(), 1)
    }


def _advice(question: Question) -> str:
    routes = "run it at a terminal or with --ask web"
    if question.kind == "takeover":
        return routes
    example = "yes" if question.kind == "approval" else "VALUE"
    if question.id:
        return f"{routes}, or answer ahead with --answer {question.id}={example}"
    return f"{routes}, or give the step an id and pass --answer ID={example}"
