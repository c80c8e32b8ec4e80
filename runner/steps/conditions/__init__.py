"""The kinds of condition. Each module here declares its own in `KINDS`."""

from runner.base.discovery import declared_in
from runner.engine.queries.condition_kind import ConditionKind

CONDITION_KINDS: tuple[type[ConditionKind], ...] = tuple(declared_in(__name__, "KINDS"))
