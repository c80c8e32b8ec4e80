"""One module for each kind of step. Importing a module registers its steps with `perform`."""

from runner.engine.steps import act, ask, check, control, llm, observe, use
from runner.engine.steps.dispatch import run_steps

__all__ = ["act", "ask", "check", "control", "llm", "observe", "run_steps", "use"]
