"""`{url: …}` and `{title: …}`: the current window or tab."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import unquote, urlsplit

from runner.base.clock import Deadline
from runner.engine.context import StepContext
from runner.engine.queries.condition_kind import (
    ConditionKind,
    ConditionResult,
    ConditionWatcher,
    shown_match,
    text_match,
)
from runner.engine.titles import shown
from runner.language.keys import TREE, WEB, Key, ref
from runner.language.plan import Condition, Requirement, Value
from runner.language.targets import read_match
from runner.language.vocabulary import RecipeReader
from runner.language.yaml_nodes import YamlNode
from runner.ui.targets import TextMatch, quote


@dataclass(frozen=True, kw_only=True)
class WindowCondition(ConditionKind):
    starts = ("url", "title")
    keys: ClassVar = {
        "url": Key(
            "The current page's address. One that starts with / is compared with the path. "
            "Browser apps only.",
            ref("match"),
        ),
        "title": Key("The current window's title.", ref("match")),
    }
    title = "a condition on the window"

    url: Value = None
    window_title: Value = None

    @classmethod
    def read(cls, reader: RecipeReader, node: YamlNode, *, after_action: bool) -> Condition:
        url, title = read_match(reader, node.get("url")), read_match(reader, node.get("title"))
        return cls(at=node.at, url=url, window_title=title)

    def requirements(self) -> Iterator[Requirement]:
        if self.url is not None:
            yield Requirement(WEB, "url", self.at, "use title")
        else:
            yield Requirement(TREE, "title", self.at)

    def describe(self, context: StepContext) -> str:
        return shown(self.window_title or self.url, context)

    def watch(self, context: StepContext, *, asserted: bool) -> ConditionWatcher:
        return _WindowWatcher(self, context)


@dataclass
class _WindowWatcher(ConditionWatcher):
    condition: WindowCondition
    context: StepContext
    uses_screen = True

    def evaluate(self, deadline: Deadline) -> ConditionResult:
        context, url, title = self.context, self.condition.url, self.condition.window_title
        window = context.driver.window(deadline)
        if title is not None and not text_match(context, title).holds(window.title):
            wanted = shown_match(context, title)
            return ConditionResult(False, f"the title is {quote(window.title)}, not {wanted}")
        if url is not None and not _url_holds(text_match(context, url), window.url or ""):
            wanted = shown_match(context, url)
            return ConditionResult(False, f"the URL is {window.url}, not {wanted}")
        return ConditionResult(True)


def _url_holds(match: TextMatch, url: str) -> bool:
    if match.text.startswith("/"):
        parts = urlsplit(url)
        url = parts.path
        if match.how != "matches":
            url += f"?{parts.query}" if "?" in match.text else ""
            url += f"#{parts.fragment}" if "#" in match.text else ""
    return match.holds(url) or match.holds(unquote(url))


KINDS = [WindowCondition]
