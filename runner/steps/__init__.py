"""One module for each kind of step. Importing a module registers its steps with `perform`."""

from runner.engine.dispatch import run_steps
from runner.steps import act, ask_human, control, expect, llm, observe, use

__all__ = ["act", "ask_human", "control", "expect", "llm", "observe", "run_steps", "use"]
