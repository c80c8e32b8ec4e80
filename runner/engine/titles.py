"""What a step is called in the console and the report. A title never shows what is typed."""

from collections.abc import Mapping
from functools import singledispatch

from runner.base.errors import Failed
from runner.base.secrets import HIDDEN
from runner.base.text import shorten
from runner.engine.context import StepContext
from runner.language.plan import Step, Template, Value

_LONGEST = 110
# In a target these keys go without saying: `button Save`, but `nth 2`.
_BARE_KEYS = ("role", "name", "label", "text", "equals")


@singledispatch
def summarize(step: Step, context: StepContext) -> tuple[str, str]:
    """The key that starts the step, and a summary. Each kind of step registers its own."""
    raise NotImplementedError(type(step).__name__)


def title_of(step: Step, context: StepContext) -> tuple[str, str]:
    """The step's kind, and its description or else a summary."""
    kind, summary = summarize(step, context)
    return kind, shorten(" ".join((step.description or summary).split()), _LONGEST)


def shown(value: Value, context: StepContext) -> str:
    """A written value for a title. A template that cannot be rendered yet shows as written."""
    if isinstance(value, Mapping):
        return " ".join(
            ("" if key in _BARE_KEYS else f"{key} ") + shown(item, context)
            for key, item in value.items()
        )
    if isinstance(value, tuple):
        return ", ".join(shown(item, context) for item in value)
    if not isinstance(value, Template):
        return "" if value is None else str(value)
    if context.scope.is_secret(value):
        return HIDDEN
    try:
        return context.scope.text(value)
    except Failed:
        return value.source
