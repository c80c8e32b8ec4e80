"""`log`: a line for the console and the report."""

from runner.base.text import shorten
from runner.engine.context import StepContext
from runner.engine.dispatch import perform
from runner.engine.titles import summarize
from runner.evidence.events import Notice, NoticeKind
from runner.language.plan import Log

_LONGEST = 2000


@summarize.register
def _summarize_log(step: Log, context: StepContext) -> tuple[str, str]:
    return "log", "log"


@perform.register
def _log(step: Log, context: StepContext) -> None:
    # Redacted first, since a secret would not be recognised once its line breaks were gone.
    text = context.run.secrets.redact(context.scope.text(step.message))
    line = shorten(" ".join(text.splitlines()), _LONGEST)
    context.run.emit(Notice(step=context.step, kind=NoticeKind.LOG, message=line))
