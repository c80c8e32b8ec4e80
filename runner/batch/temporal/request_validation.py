"""The worker's side: a request is run only from this checkout's files, if they are the same."""

from collections.abc import Mapping
from pathlib import Path

from runner.base import settings
from runner.base.errors import Invalid
from runner.base.files import from_folder
from runner.base.project import Project
from runner.base.version import __version__
from runner.batch.temporal import file_digests
from runner.batch.temporal.messages import RowRequest
from runner.evidence.trace import unpack
from runner.language import limits
from runner.language.diagnostics import BadRecipe
from runner.language.plan import Plan
from runner.language.source import read_bytes
from runner.session.compiling import compile_file

_REMEMBERED = 16
_UPDATE = "bring the sender's checkout and the worker's to the same commit, with nothing changed"


class RequestValidator:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._validated: dict[tuple[str, str], Plan] = {}

    def plan_for(self, request: RowRequest) -> Plan:
        """Checked once for a batch, whose own fuzzy steps may go on to change a lock file."""
        key = request.batch, request.recipe
        plan = self._validated.get(key) or self._check(request)
        self._validated = dict([*self._validated.items(), (key, plan)][-_REMEMBERED:])
        return plan

    def given(self, request: RowRequest, plan: Plan) -> Mapping[str, object]:
        given = {name: unpack(value) for name, value in request.given.items()}
        for name, declared in plan.inputs.items():
            if declared.type in file_digests.PATH_TYPES and isinstance(
                path := given.get(name), str
            ):
                given[name] = str(from_folder(self._project.root, path))
        return given

    def _check(self, request: RowRequest) -> Plan:
        if request.version != __version__:
            raise Invalid(
                f"it has recipe-runner {__version__}, and the sender has {request.version}",
                "install the same version on both",
            )
        try:
            plan = compile_file(self._project.root / request.recipe, read=self._read)
        except BadRecipe as error:
            # The diagnostics quote the file, which could be any file in the checkout.
            raise Invalid(
                f"its {request.recipe} is missing, or does not compile", _UPDATE
            ) from error
        ours = file_digests.digests(self._project, plan)
        if differing := sorted({name for name, _ in ours.items() ^ request.files.items()}):
            raise Invalid(f"its {' and '.join(differing)} differs from the sender's", _UPDATE)
        if file_digests.ledger_identity(self._project, plan) != request.ledger:
            raise Invalid(
                "its RECIPE_LEDGER is not the ledger that the sender has",
                "set it to the same PostgreSQL database on the sender and on every worker",
            )
        for name, declared in plan.inputs.items():
            needed = declared.env and declared.default is None and name not in request.given
            if needed and not settings.variable(declared.env or ""):
                raise Invalid(
                    f"it has no value for the input {name}", f"set {declared.env} on each worker"
                )
        return plan

    def _read(self, path: Path) -> bytes:
        file_digests.name_in(self._project, path)
        return read_bytes(path, limits.RECIPE_BYTES)
