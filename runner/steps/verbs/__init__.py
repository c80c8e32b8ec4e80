"""The verbs of `act`. Each module here declares its own in `VERBS`."""

from runner.base.discovery import declared_in
from runner.steps.verb_spec import VerbSpec

VERBS: dict[str, VerbSpec] = {verb.name: verb for verb in declared_in(__name__, "VERBS")}
