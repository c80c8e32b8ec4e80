"""`llm_step`. `runner.llm` performs it, as it does every step that is marked for a model."""

from runner.engine.context import StepContext
from runner.engine.titles import shown, summarize
from runner.language.plan import LlmStep


@summarize.register
def _summarize_llm_step(step: LlmStep, context: StepContext) -> tuple[str, str]:
    return "llm_step", shown(step.instruction, context)
