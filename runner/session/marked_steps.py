"""A run's access to `runner.llm`, which a recipe with no marked step never imports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from runner.engine.context import StepContext
from runner.engine.recorded_run import RecordedRun
from runner.engine.run_context import RunContext
from runner.evidence.result import Usage
from runner.language.plan import Plan, Step

if TYPE_CHECKING:
    from runner.llm.session import ModelSession


class MarkedSteps:
    def __init__(self, plan: Plan, model_name: str | None, recorded: RecordedRun | None) -> None:
        """A bad setting or lock file refuses a marked recipe here, before anything is started."""
        self._model_name = model_name
        self._recorded = recorded
        self._session: ModelSession | None = None
        for each in plan.with_used():
            if any(step.digest for step in each.walk()):
                self._open().locks.load(each)

    @property
    def lock_sources(self) -> dict[str, str]:
        """Path to text, for each lock file as it was when the run began."""
        return self._session.locks.sources if self._session else {}

    @property
    def model_calls(self) -> int:
        return self._session.model.calls if self._session else 0

    @property
    def usage(self) -> Usage:
        if self._session is None:
            return Usage()
        return Usage(self._session.model.input_tokens, self._session.model.output_tokens)

    def perform(self, step: Step, context: StepContext) -> None:
        from runner.llm.handlers import perform_marked

        perform_marked(step, context, self._open())

    def settle_locks(self, run: RunContext, *, passed: bool) -> None:
        if self._session:
            self._session.locks.settle(run, passed=passed)

    def close(self) -> None:
        if self._session:
            self._session.model.close()

    def _open(self) -> ModelSession:
        if self._session is None:
            from runner.llm.lock_entries import LockEntries
            from runner.llm.providers.model import Model
            from runner.llm.session import ModelSession

            self._session = ModelSession(Model(self._model_name), LockEntries(self._recorded))
        return self._session
