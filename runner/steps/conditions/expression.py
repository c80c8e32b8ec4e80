"""`{that: …}`, which is also what an `if` or `until` written as an expression means."""

from dataclasses import dataclass
from typing import ClassVar

from runner.base.clock import Deadline
from runner.base.text import shorten
from runner.engine.context import StepContext
from runner.engine.queries.condition_kind import ConditionKind, ConditionResult, ConditionWatcher
from runner.language.keys import TEXT, Key
from runner.language.plan import Condition, Template
from runner.language.vocabulary import RecipeReader
from runner.language.yaml_nodes import YamlNode


@dataclass(frozen=True, kw_only=True)
class ExpressionCondition(ConditionKind):
    starts = ("that",)
    keys: ClassVar = {"that": Key("An expression that must give true.", TEXT)}
    title = "an expression"

    expression: Template

    @classmethod
    def read(cls, reader: RecipeReader, node: YamlNode, *, after_action: bool) -> Condition:
        that = node.get("that")
        if that is None:
            return Condition(at=node.at)
        return cls(at=node.at, expression=reader.expression(that))

    def describe(self, context: StepContext) -> str:
        return self.expression.source.removeprefix("{{").removesuffix("}}").strip()

    def watch(self, context: StepContext, *, asserted: bool) -> ConditionWatcher:
        return _ExpressionWatcher(self, context)


@dataclass
class _ExpressionWatcher(ConditionWatcher):
    condition: ExpressionCondition
    context: StepContext

    def evaluate(self, deadline: Deadline) -> ConditionResult:
        scope, expression = self.context.scope, self.condition.expression
        if scope.decide(expression):
            return ConditionResult(True)
        why = f"{self.condition.describe(self.context)} is false"
        names = sorted(expression.names & scope.values.keys())
        if names and not scope.is_secret(expression):
            values = (f"{name} is {shorten(str(scope.values[name]), 200)}" for name in names)
            why += f" ({', '.join(values)})"
        return ConditionResult(False, why)


KINDS = [ExpressionCondition]
