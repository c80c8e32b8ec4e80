"""The sender's side: turns jobs into requests, having refused whatever must not be sent."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from runner.base import settings
from runner.base.errors import Invalid
from runner.base.project import Project
from runner.base.version import __version__
from runner.batch.jobs import Job
from runner.batch.planning import Batch
from runner.batch.temporal import file_digests
from runner.batch.temporal.messages import MOST_BYTES, RowRequest, size_of
from runner.engine.options import Options
from runner.evidence.trace import pack
from runner.guard.policy import effective_mode
from runner.human.answers import EVERY
from runner.language.plan import AskHuman, Plan, Use
from runner.language.templates import templates_in

_HISTORY = "whatever is sent to a worker stays in Temporal's history"


class RowRequestBuilder:
    def __init__(self, batch: Batch, options: Options) -> None:
        if options.update_golden:
            raise Invalid("--update-golden would write on the workers", "run it without --temporal")
        self.patience = _patience()
        self._plans = batch.plans
        self._project = Project.around(next(iter(batch.plans.values())).path.parent)
        for recipe, names in {(job.recipe, frozenset(job.given)) for job in batch.jobs}:
            _refuse_secrets(batch.plans[recipe], names)
        self._templates = {
            recipe: RowRequest(
                version=__version__,
                batch=os.urandom(6).hex(),
                label="",
                recipe=file_digests.name_in(self._project, plan.path),
                files=file_digests.digests(self._project, plan),
                ledger=file_digests.ledger_identity(self._project, plan),
                given={},
                answers=_standing(options.answers),
                mode=effective_mode(options.mode),
                screens=options.screens,
                frozen=options.frozen,
                model=options.model,
                patience=self.patience,
            )
            for recipe, plan in batch.plans.items()
        }
        for job in batch.jobs:
            if size_of(pack(job.given)) > MOST_BYTES:
                raise Invalid(
                    f"the inputs of {job.label} are too large for Temporal",
                    "keep them in a file that the workers can read, and give its path",
                )

    def of(self, job: Job) -> RowRequest:
        inputs = self._plans[job.recipe].inputs
        given = {
            name: self._portable(value) if inputs[name].type in file_digests.PATH_TYPES else value
            for name, value in job.given.items()
        }
        packed = {name: pack(value) for name, value in given.items()}
        return replace(self._templates[job.recipe], label=job.label, given=packed)

    def _portable(self, value: object) -> object:
        """A path in the checkout means the same file in the worker's."""
        if not isinstance(value, str) or Path(value).parts[:1] == ("~",):
            return value
        path, root = Path(os.path.normpath(Path(value).absolute())), self._project.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)


def _refuse_secrets(plan: Plan, given: Collection[str]) -> None:
    for name, declared in plan.inputs.items():
        if declared.secret and name in given:
            variable = declared.env or name.upper()
            declare = "" if declared.env else f"give the input env: {variable}, and "
            raise Invalid(
                f"the secret input {name} cannot come from -i, --inputs or a column",
                _HISTORY,
                f"{declare}set {variable} on each worker",
                at=declared.at,
            )
    for step in plan.walk():
        if isinstance(step, AskHuman) and step.secret:
            raise Invalid(
                "a secret question cannot be asked through Temporal",
                _HISTORY,
                "make it a secret input with env, and set that variable on each worker",
                at=step.at,
            )
        if isinstance(step, Use):
            _refuse_secrets(step.plan, _passed_on(step, given))


def _passed_on(use: Use, given: Collection[str]) -> list[str]:
    """The used recipe's inputs that are sent values as they are, or made from nothing else."""
    passed = []
    for name, value in use.inputs.items():
        sources = {source for template in templates_in(value) for source in template.names}
        if sources and all(source in given for source in sources):
            passed.append(name)
    return passed


def _standing(answers: Collection[tuple[str, str]]) -> list[list[str]]:
    """Answers for every time go with each row, unless the sender has single ones to use first."""
    single = {step_id for step_id, _ in answers}
    return [
        [step_id, answer]
        for step_id, answer in answers
        if step_id.endswith(EVERY) and step_id.removesuffix(EVERY) not in single
    ]


def _patience() -> float:
    text = settings.variable("RECIPE_WORKER_TIMEOUT") or "60"
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) < 3:
        raise Invalid(f'RECIPE_WORKER_TIMEOUT is "{text}", and must be 3 or more seconds, like 60')
    return float(text)
