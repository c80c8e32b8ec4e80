"""`llm_step`. What it needs is imported only when a recipe has one."""

from runner.engine.context import StepContext
from runner.engine.dispatch import perform
from runner.language.plan import LlmStep
from runner.steps.observe import recall_or_read


@perform.register
def _llm_step(step: LlmStep, context: StepContext) -> None:
    if step.expect:
        from runner.llm.goal import Goal

        Goal(step, context).pursue()
    else:
        from runner.llm.extraction_step import read

        recall_or_read(step, context, "model", lambda: read(step, context))
