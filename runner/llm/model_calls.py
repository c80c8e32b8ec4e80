"""Putting one question to the run's model, with its cost and its answer in the trace."""

from collections.abc import Callable
from typing import Any, TypeVar

from runner.base import clock
from runner.base.errors import Failed, RunnerError
from runner.data.values import to_json
from runner.engine.context import StepContext
from runner.evidence.events import ModelCalled
from runner.llm.providers.base import ModelRequest
from runner.llm.providers.model import Model, answer_in

T = TypeVar("T")


def refusal(context: StepContext) -> str | None:
    """Why this run has no model, if it has none."""
    if context.run.recorded:
        return "a replay has no model, and the recorded run got no answer that serves here"
    if context.run.options.frozen:
        return "--frozen allows no model; run it once without, and commit the lock file"
    return None


def require_model(context: StepContext) -> None:
    if why := refusal(context):
        raise Failed("this step needs the model", why)


def consult(
    context: StepContext, model: Model, question: ModelRequest, accept: Callable[[Any], T]
) -> T:
    """`accept` checks the answer, and raises BadAnswer unless it may be acted on."""
    require_model(context)
    began = clock.now()
    calls, tokens_in, tokens_out = model.calls, model.input_tokens, model.output_tokens

    def record(answer: Any, message: str | None) -> None:
        context.run.emit(
            ModelCalled(
                step=context.step,
                model=model.name,
                input_tokens=model.input_tokens - tokens_in,
                output_tokens=model.output_tokens - tokens_out,
                seconds=round(clock.now() - began, 3),
                answer=to_json(answer),
                message=message,
            )
        )

    try:
        answer = answer_in(model.ask(question))
        accepted = accept(answer)
    except RunnerError as error:
        if model.calls > calls:
            record(None, error.message)
        raise
    record(answer, None)
    return accepted
