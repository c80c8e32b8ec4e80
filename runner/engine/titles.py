"""What a step is called in the console and the report. A title never shows what is typed."""

from collections.abc import Mapping

from runner.base.errors import Failed
from runner.base.secrets import HIDDEN
from runner.base.text import shorten
from runner.engine.context import StepContext
from runner.language import plan
from runner.language.plan import Template, Value

_LONGEST = 110


def title(step: plan.Step, context: StepContext) -> tuple[str, str]:
    """The step's kind, and its description or else a summary."""
    kind, words = _summary(step, context)
    text = " ".join((step.description or words).split())
    return kind, shorten(text, _LONGEST)


def _summary(step: plan.Step, context: StepContext) -> tuple[str, str]:
    def shown(value: Value) -> str:
        return _shown(value, context)

    stored = f" as {step.store}" if step.store else ""
    match step:
        case plan.Act():
            parts = [label for label, _ in step.fields]
            if step.verb in ("open", "press", "menu"):
                parts.append(shown(step.value))
            elif step.verb == "run" and isinstance(step.value, tuple):
                parts.append(shown(step.value[:1]))
            aim = step.target.data if step.target else step.fuzzy or step.options.get("file")
            return "act", f"{step.verb} {shown(tuple(parts))} {shown(aim)}"
        case plan.Observe():
            return (
                "observe",
                f"read {shown(step.target.data if step.target else step.fuzzy)}{stored}",
            )
        case plan.ObserveFile():
            return "observe", f"read {shown(step.file)}{stored}"
        case plan.ObserveFiles():
            return "observe", f"list {shown(step.pattern)}{stored}"
        case plan.Expect():
            return "expect", f"expect {_condition(step.condition, context)}"
        case plan.WaitFor():
            return "wait_for", f"wait for {_condition(step.condition, context)}"
        case plan.AskHuman():
            return "ask_human", f"ask {shown(step.question)}"
        case plan.LlmStep():
            return "llm_step", shown(step.instruction)
        case plan.ForEach():
            return "for_each", f"for each {step.store}"
        case plan.Repeat():
            return "repeat", f"repeat {'up to ' if step.until else ''}{shown(step.rounds)} times"
        case plan.Retry():
            return "retry", f"try up to {shown(step.attempts)} times"
        case plan.Group():
            return "steps", f"once {shown(step.once)}" if step.once else "steps"
        case plan.Use():
            return "use", f"use {step.plan.path.name}"
        case plan.SetVariables():
            return "set", f"set {', '.join(step.values)}"
        case plan.Fail():
            return "fail", "fail"
    return "break", "break"


def _condition(condition: plan.Condition, context: StepContext) -> str:
    match condition:
        case plan.ElementCondition():
            target = _shown(condition.target.data, context)
            if condition.golden:
                return f"{target} to look like {_shown(condition.golden.name, context)}"
            return target if condition.exists else f"no {target}"
        case plan.WindowCondition():
            return _shown(condition.title or condition.url, context)
        case plan.FileCondition():
            return _shown(condition.file, context)
        case plan.ExpressionCondition():
            return condition.expression.source.removeprefix("{{").removesuffix("}}")
    joint = " and " if isinstance(condition, plan.AllOf) else " or "
    return joint.join(_condition(part, context) for part in condition.parts)


def _shown(value: Value, context: StepContext) -> str:
    if isinstance(value, Mapping):
        bare = ("role", "name", "label", "text", "equals")
        return " ".join(
            ("" if key in bare else f"{key} ") + _shown(item, context)
            for key, item in value.items()
        )
    if isinstance(value, tuple):
        return ", ".join(_shown(item, context) for item in value)
    if not isinstance(value, Template):
        return "" if value is None else str(value)
    if context.scope.is_secret(value):
        return HIDDEN
    try:
        return context.scope.text(value)
    except Failed:
        return value.source
