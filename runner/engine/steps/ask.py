"""`ask_human`."""

from runner.engine.asking import ask
from runner.engine.run import Frame
from runner.engine.steps.check import wait_until
from runner.engine.steps.dispatch import perform
from runner.errors import Declined, Failed, NeedsHuman
from runner.language.plan import AskHuman
from runner.language.templates import to_text
from runner.people.questions import YES, Question


@perform.register
def _ask_human(step: AskHuman, frame: Frame) -> None:
    text = frame.scope.text(step.question)
    if step.takeover:
        _hand_over(step, frame, text)
    elif step.store:
        _store_answer(step, frame, text, step.store)
    elif ask(frame, Question(text=text, kind="approval"), step.timeout) != YES:
        raise Declined(f"the answer was no: {text}")


def _store_answer(step: AskHuman, frame: Frame, text: str, name: str) -> None:
    choices = () if step.choices is None else frame.scope.render(step.choices)
    if step.choices is not None and not (isinstance(choices, list) and choices):
        raise Failed("choices must be a list of at least one answer")
    question = Question(
        text=text,
        kind="choice" if choices else "text",
        choices=tuple(map(to_text, choices)),
        secret=step.secret,
    )
    answer = ask(frame, question, step.timeout)
    frame.scope.store(name, answer, secret=step.secret or frame.run.secrets.shows(answer))


def _hand_over(step: AskHuman, frame: Frame, text: str) -> None:
    app, run = frame.live_app, frame.run
    app.driver()
    if not (app.opened_as and run.hosts.seat.shows(app.opened_as)):
        how = "headed: true" if app.spec.kind == "browser" else "--display current"
        raise NeedsHuman(
            f"a person must take over, and nobody can see app {app.name}: {text}",
            f"run it at a desk, with --watch or {how}",
        )
    run.taken_over = app.led_by_author = True
    with run.hosts.seat.handed_over():
        answer = ask(frame, Question(text=text, kind="takeover"), step.timeout)
    if answer != YES:
        # Not a declined approval: the screen is in a state that no next item could start from.
        raise NeedsHuman(f"the screen was not handed back: {text}")
    if step.expect:
        wait_until(frame, step.expect)
