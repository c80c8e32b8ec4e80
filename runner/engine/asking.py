"""Putting a question to a person, for `ask_human` and for the guards alike."""

from dataclasses import replace

from runner.clock import Deadline
from runner.engine.photos import masked_png
from runner.engine.run import Frame
from runner.errors import NeedsHuman
from runner.evidence.events import Answered, Asked
from runner.guard.secrets import HIDDEN
from runner.people.questions import Question


def ask(frame: Frame, question: Question, timeout: float | None = None) -> str:
    run = frame.run
    question = replace(
        question,
        text=run.secrets.redact(question.text),
        id=frame.step_id,
        picture=lambda: masked_png(frame),
    )
    run.emit(
        Asked(step=frame.step, question=question.text, kind=question.kind, choices=question.choices)
    )
    answer, route = run.answers.take(question), "--answer"
    if answer is None:
        if run.options.route is None:
            raise NeedsHuman(f"nobody is there to answer: {question.text}", _advice(question))
        route = run.options.route.name
        deadline = None if timeout is None else Deadline.after(timeout)
        answer = run.options.route.ask(question, deadline)
        if answer is None:
            waited = f" in {deadline}" if deadline and deadline.passed else ""
            raise NeedsHuman(f"no answer came{waited}: {question.text}")
    if question.secret:
        run.secrets.add(answer)
    run.emit(Answered(step=frame.step, answer=HIDDEN if question.secret else answer, route=route))
    return answer


def _advice(question: Question) -> str:
    example = "yes" if question.kind == "approval" else "VALUE"
    if question.id:
        return f"run it at a terminal, or answer ahead with --answer {question.id}={example}"
    return f"run it at a terminal, or give the step an id and pass --answer ID={example}"
