"""Performs the steps that are marked for a model. The session hands them over."""

from functools import partial

from runner.engine.context import StepContext
from runner.evidence.events import ReadingSource
from runner.language.plan import Act, LlmStep, Observe, Step
from runner.llm import extraction_step, fuzzy_step
from runner.llm.goal import Goal
from runner.llm.session import ModelSession
from runner.steps.observe import recall_or_read


def perform_marked(step: Step, context: StepContext, session: ModelSession) -> None:
    match step:
        case Act():
            fuzzy_step.act(step, context, session)
        case Observe():
            fuzzy_step.observe(step, context, session)
        case LlmStep() if step.expect:
            Goal(step, context, session).pursue()
        case LlmStep():
            read = partial(extraction_step.read, step, context, session.model)
            recall_or_read(step, context, ReadingSource.MODEL, read)
        case _:
            raise NotImplementedError(type(step).__name__)
