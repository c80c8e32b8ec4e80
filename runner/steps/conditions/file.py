"""`{file: …}`: a file exists, or holds some text."""

from dataclasses import dataclass
from typing import ClassVar

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.engine.context import StepContext
from runner.engine.queries.condition_kind import (
    ConditionKind,
    ConditionResult,
    ConditionWatcher,
    shown_match,
    text_match,
)
from runner.engine.titles import shown
from runner.language.keys import BOOLEAN, TEXT, Key, ref
from runner.language.plan import Condition, Text, Value
from runner.language.targets import read_match
from runner.language.vocabulary import RecipeReader
from runner.language.yaml_nodes import YamlNode


@dataclass(frozen=True, kw_only=True)
class FileCondition(ConditionKind):
    starts = ("file",)
    keys: ClassVar = {
        "file": Key("A file that must exist.", TEXT),
        "exists": Key("false holds when there is no such file.", BOOLEAN),
        "text": Key("What the file's text must be.", ref("match")),
    }
    title = "a condition on a file"

    file: Text
    exists: bool = True
    text: Value = None

    @classmethod
    def read(cls, reader: RecipeReader, node: YamlNode, *, after_action: bool) -> Condition:
        exists = node.flag("exists", True)
        if not exists:
            why = "cannot hold of something that does not exist"
            reader.refuse(node, ["text"], why, "remove one")
        file, text = reader.text_of(node, "file") or "", read_match(reader, node.get("text"))
        return cls(at=node.at, file=file, exists=exists, text=text)

    def describe(self, context: StepContext) -> str:
        return shown(self.file, context)

    def watch(self, context: StepContext, *, asserted: bool) -> ConditionWatcher:
        return _FileWatcher(self, context)


@dataclass
class _FileWatcher(ConditionWatcher):
    condition: FileCondition
    context: StepContext
    interval = 0.02

    def evaluate(self, deadline: Deadline) -> ConditionResult:
        from runner.data.reading import read_text

        condition, context = self.condition, self.context
        path, name = context.path(condition.file), context.scope.text(condition.file)
        try:
            exists = path.exists()
        except OSError as error:
            return ConditionResult(None, f"cannot look for {name}: {error.strerror}")
        if exists != condition.exists:
            why = f"{name} still exists" if exists else f"there is no file {name}"
            return ConditionResult(False, why)
        if condition.text is None or not exists:
            return ConditionResult(True)
        match = text_match(context, condition.text)
        try:
            text = read_text(path)
        except Failed as error:
            return ConditionResult(None, error.message)
        if match.holds(text):
            return ConditionResult(True)
        return ConditionResult(False, f"{name} has no text {shown_match(context, condition.text)}")


KINDS = [FileCondition]
