"""What one run shares, and the frame in which each of its steps stands."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from runner.base.clock import Deadline
from runner.base.errors import Failed, NeedsHuman, RunnerError
from runner.base.files import from_folder
from runner.base.project import Project
from runner.base.secrets import TYPED, Secrets
from runner.drivers.driver import Driver
from runner.engine.hosts import DriverHosts
from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.engine.scope import Scope
from runner.evidence.events import Event, Notice
from runner.evidence.screenshots import ScreenshotStore
from runner.evidence.stream import EventStream, redacted
from runner.evidence.trace import TraceWriter
from runner.language.plan import Plan, Value

if TYPE_CHECKING:
    from runner.engine.actions.once import OnceClaim
    from runner.engine.app_instances import AppInstance
    from runner.ledger.ledger import Ledger
    from runner.llm.lock_entries import LockEntries
    from runner.llm.providers.model import Model

DEFAULT_TIMEOUT = 10.0


@dataclass(kw_only=True)
class RunContext:
    folder: Path
    project: Project
    options: Options
    hosts: DriverHosts
    secrets: Secrets
    trace: TraceWriter
    stream: EventStream
    screenshots: ScreenshotStore
    # What a replay follows.
    record: RecordedRun | None = None
    action_numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    step_numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    skipped: list[str] = field(default_factory=list)
    # Failures that `on_error: continue` went past. The run ends with the worst.
    passed_over: list[RunnerError] = field(default_factory=list)
    # An action has been sent whose outcome is not known. Nothing more is sent in this run.
    in_doubt: bool = False
    # A person has had the screen, so `finally` cannot know what it would find.
    taken_over: bool = False
    # Both are made at the first need, so that a recipe without marks loads neither.
    opened_model: Model | None = None
    opened_locks: LockEntries | None = None
    _ledger: Ledger | None = None

    @property
    def ledger(self) -> Ledger:
        if self._ledger is None:
            from runner.ledger import open_ledger

            self._ledger = open_ledger(self.project)
        return self._ledger

    @property
    def model(self) -> Model:
        if self.opened_model is None:
            from runner.llm.providers.model import Model

            self.opened_model = Model(self.options.model)
        return self.opened_model

    @property
    def locks(self) -> LockEntries:
        if self.opened_locks is None:
            from runner.llm.lock_entries import LockEntries

            self.opened_locks = LockEntries(self.record)
        return self.opened_locks

    def close_ledger(self) -> None:
        if self._ledger:
            self._ledger.close()

    def emit(self, event: Event) -> None:
        event = self.stream.emit(event)
        if self.record and (departure := self.record.follow(event)):
            self.stream.emit(Notice(kind="departure", message=departure))

    def learn_password(self, text: str) -> None:
        """`text` belongs in a password field, so it is a secret whether declared one or not."""
        if not self.secrets.redact(text).startswith("«") and self.secrets.add(text, TYPED):
            self.trace.scrub(lambda event: redacted(event, self.secrets))


@dataclass(frozen=True, slots=True, kw_only=True)
class StepContext:
    run: RunContext
    plan: Plan
    scope: Scope
    apps: Mapping[str, AppInstance]
    app: AppInstance | None
    timeout: float = DEFAULT_TIMEOUT
    # False to look for an action's target once, without waiting.
    patient: bool = True
    # The `once` keys that enclose this step, outermost first.
    claims: tuple[OnceClaim, ...] = ()
    address: str = ""
    # This step's number in the trace, and its ID in the recipe.
    step: int = 0
    step_id: str | None = None

    @property
    def app_instance(self) -> AppInstance:
        if self.app is None:
            raise Failed("this step needs an app, and the recipe has none", "add one under apps:")
        return self.app

    @property
    def driver(self) -> Driver:
        """Starts the app at first use, so take it before starting a deadline."""
        return self.app_instance.driver()

    def deadline(self) -> Deadline:
        return Deadline.after(self.timeout)

    def path(self, value: Value) -> Path:
        text = self.scope.text(value)
        if not text or "\0" in text:
            raise Failed(f"{text!r} is not a path")
        return self.reachable(from_folder(self.plan.path.parent, text))

    def reachable(self, path: Path) -> Path:
        """An agent's recipe reads nothing outside the project."""
        run = self.run
        if run.options.chosen_by == "client" and not path.resolve().is_relative_to(
            run.project.root
        ):
            raise NeedsHuman(f"a client may not reach {path}, which is outside the project")
        return path
