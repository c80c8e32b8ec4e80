"""`llm_step`. What it needs is imported only when a recipe has one."""

from runner.engine.run import Frame
from runner.engine.steps.dispatch import perform
from runner.engine.steps.observe import recall_or_read
from runner.language.plan import LlmStep


@perform.register
def _llm_step(step: LlmStep, frame: Frame) -> None:
    if step.expect:
        from runner.engine.marked.goal import Goal

        Goal(step, frame).pursue()
    else:
        from runner.engine.marked.reading import read

        recall_or_read(step, frame, "model", lambda: read(step, frame))
