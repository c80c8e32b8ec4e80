"""Judging a condition: it holds, it does not, or that cannot be told from what was seen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from runner.base import clock
from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.base.text import shorten
from runner.drivers.driver import Driver, NotReady
from runner.engine.context import StepContext
from runner.engine.queries.condition_tree import leaves, required_leaves
from runner.engine.queries.element_search import NotFound, explain, poll
from runner.engine.queries.screenshots import unhurried
from runner.language.plan import (
    AllOf,
    AnyOf,
    Condition,
    ElementCondition,
    ExpressionCondition,
    FileCondition,
    Value,
    WindowCondition,
)
from runner.ui.elements import Element
from runner.ui.targets import Target, TextMatch, quote

if TYPE_CHECKING:
    from runner.engine.queries.goldens import GoldenComparer

_FILE_TICK = 0.02
# Pixels can change without an event.
_GOLDEN_TICK = 0.2
_SETTLE_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class ConditionResult:
    # None when it cannot be told: a search was cut, a state has several matches, a page loads.
    holds: bool | None
    why: str = ""
    # For `any`, the position from 1 of the branch that held.
    branch: int = 0
    # The handles of the elements that made it hold.
    witnesses: frozenset[str] = frozenset()
    # The text of the first of them.
    said: str = ""
    miss: NotFound | None = None
    # Looking again soon will tell.
    passing: bool = False
    hints: tuple[str, ...] = ()


class ConditionEvaluator:
    """One condition, watched for the length of one step. Making it starts the app if need be.

    An `asserted` one must come to hold. Any other decides something, so it never writes a golden.
    """

    def __init__(
        self, context: StepContext, condition: Condition, *, asserted: bool = False
    ) -> None:
        self._context = context
        self._scope = context.scope
        self._condition = condition
        kinds = {type(leaf) for leaf in leaves(condition)}
        self.driver: Driver | None = (
            context.driver if kinds & {ElementCondition, WindowCondition} else None
        )
        self._reads_files = FileCondition in kinds
        # For `changed`, by the condition's identity: its text before sending, and since when the
        # new one has stood.
        self._before: dict[int, str | None] = {}
        self._since: dict[int, tuple[str, float]] = {}
        self._asserted = {id(leaf) for leaf in required_leaves(condition) if asserted}
        self._goldens: dict[int, GoldenComparer] = {}
        self._early = False

    @property
    def takes_pictures(self) -> bool:
        return bool(self._goldens)

    def load_goldens(self) -> None:
        """Raises if one is missing, whatever is on the screen."""
        for leaf in leaves(self._condition):
            if isinstance(leaf, ElementCondition) and leaf.golden and id(leaf) not in self._goldens:
                from runner.engine.queries.goldens import GoldenComparer

                asserted = id(leaf) in self._asserted
                self._goldens[id(leaf)] = GoldenComparer(
                    self._context, leaf.golden, asserted=asserted
                )

    def look(self, deadline: Deadline, *, early: bool = False) -> ConditionResult:
        self.load_goldens()
        self._early = early
        for watch in self._goldens.values():
            watch.forget()
        return self._judge(self._condition, deadline)

    def conclude(self, verdict: ConditionResult) -> ConditionResult:
        """End the wait: keep what the goldens last saw, and write those that are to be written."""
        held = bool(verdict.holds)
        hints = [hint for watch in self._goldens.values() for hint in watch.conclude(held=held)]
        return replace(verdict, hints=tuple(hints)) if hints else verdict

    def look_before_sending(self, deadline: Deadline) -> ConditionResult:
        """Also notes the texts that `changed` will be measured against."""
        for leaf in leaves(self._condition):
            if isinstance(leaf, ElementCondition) and leaf.changed:
                target = self._scope.target(leaf.target)
                found = self._context.driver.find(target, deadline, limit=2)
                if found.count > 1 or found.cut:
                    raise NotFound(target, found)
                self._before[id(leaf)] = (
                    self._text(found.elements[0], deadline) if found.count else None
                )
        return self.look(deadline, early=True)

    def tick(self) -> float | None:
        if self._reads_files or self._since:
            return _FILE_TICK
        return _GOLDEN_TICK if self._goldens else None

    def wait(
        self, deadline: Deadline, between: Callable[[], object] = lambda: None
    ) -> ConditionResult:
        """The first verdict that holds, or the last one."""
        for look in poll(self.driver, deadline, self.tick):
            verdict = self.look(look)
            if verdict.holds or not (self.driver or self._reads_files):
                break
            between()
        return self.conclude(verdict)

    def now(self) -> bool:
        """For `if` and `until`: no waiting for it to hold, only for a page that is loading."""
        for look in poll(self.driver, self._context.deadline(), self.tick):
            verdict = self.look(look)
            if not verdict.passing:
                break
        verdict = self.conclude(verdict)
        if verdict.holds is None:
            raise self.failure(verdict, f"cannot tell whether the condition holds: {verdict.why}")
        return verdict.holds

    def failure(self, verdict: ConditionResult, message: str) -> Failed:
        hints = explain(self.driver, verdict.miss) if self.driver and verdict.miss else []
        where = f" (app {self._context.app_instance.name})" if self.driver else ""
        return Failed(message + where, *hints, *verdict.hints)

    def _judge(self, condition: Condition, deadline: Deadline) -> ConditionResult:
        if self._goldens:
            deadline = unhurried(deadline)
        try:
            match condition:
                case AllOf():
                    return self._all(condition, deadline)
                case AnyOf():
                    return self._any(condition, deadline)
                case ElementCondition():
                    return self._element(condition, deadline)
                case WindowCondition():
                    return self._window(condition, deadline)
                case FileCondition():
                    return self._file(condition)
                case ExpressionCondition():
                    return self._that(condition)
        except NotReady as error:
            return ConditionResult(None, error.message, passing=True)

    def _all(self, condition: AllOf, deadline: Deadline) -> ConditionResult:
        verdicts = []
        for part in condition.parts:
            verdicts.append(self._judge(part, deadline))
            if verdicts[-1].holds is False:
                return verdicts[-1]
        held = ConditionResult(
            True, witnesses=frozenset().union(*(each.witnesses for each in verdicts))
        )
        return next((each for each in verdicts if each.holds is None), held)

    def _any(self, condition: AnyOf, deadline: Deadline) -> ConditionResult:
        verdicts = []
        for position, part in enumerate(condition.parts, 1):
            verdicts.append(self._judge(part, deadline))
            if verdicts[-1].holds:
                return replace(verdicts[-1], branch=position)
        telling = next((each for each in verdicts if each.holds is None), verdicts[0])
        return replace(telling, why=", and ".join(each.why for each in verdicts))

    def _element(self, condition: ElementCondition, deadline: Deadline) -> ConditionResult:
        target = self._scope.target(condition.target)
        found = self._context.driver.find(target, deadline)
        miss = NotFound(target, found)
        held = ConditionResult(
            True,
            witnesses=frozenset(each.handle for each in found.elements),
            said=next((_brief(each.text or each.name) for each in found.elements), ""),
        )
        undecided = ConditionResult(None, miss.message, miss=miss)
        if not condition.exists:
            if found.count:
                return ConditionResult(False, f"{target} is still there")
            return undecided if found.cut else held
        if condition.count is not None:
            wanted = self._scope.whole_number(condition.count, "count")
            if found.cut:
                return ConditionResult(None, f"{target} cannot be counted: {found.cut}")
            if found.count != wanted:
                return ConditionResult(False, f"{found.count} match {target}, not {wanted}")
            if not wanted:
                return held
        if miss.absent:
            return ConditionResult(False, miss.message, miss=miss)
        golden = self._goldens.get(id(condition))
        if not (condition.states or condition.value is not None or condition.changed or golden):
            return held if found.count else undecided
        if found.count != 1 or found.cut:
            return undecided
        why = self._state_fault(condition, found.elements[0], deadline)
        if golden and not why:
            element = None if target == Target(role="window") else found.elements[0]
            why = golden.fault(element, deadline, early=self._early)
        return ConditionResult(False, why) if why else held

    def _state_fault(
        self, condition: ElementCondition, element: Element, deadline: Deadline
    ) -> str | None:
        for state, written in condition.states.items():
            wanted = self._scope.flag(written)
            if bool(getattr(element, state)) != wanted:
                return f"{element} is {'not ' if wanted else ''}{state}"
        if condition.value is not None:
            match = self._match(condition.value)
            if element.password:
                self._context.run.learn_password(match.text)
            value = self._context.driver.read(element, "value", deadline) or ""
            if not match.holds(value, exact=True):
                actual = "something else" if element.password else quote(_brief(value))
                return f"{element} holds {actual}, not {self._shown(condition.value)}"
        if condition.changed:
            return self._change_fault(id(condition), element, deadline)
        return None

    def _change_fault(self, key: int, element: Element, deadline: Deadline) -> str | None:
        text = self._text(element, deadline)
        if text == self._before.get(key, text):
            self._since.pop(key, None)
            return f"{element} has not changed"
        if key not in self._since or self._since[key][0] != text:
            self._since[key] = text, clock.now()
        settled = clock.now() - self._since[key][1] >= _SETTLE_SECONDS
        return None if settled else f"{element} keeps changing"

    def _window(self, condition: WindowCondition, deadline: Deadline) -> ConditionResult:
        window = self._context.driver.window(deadline)
        if condition.title is not None and not self._match(condition.title).holds(window.title):
            wanted = self._shown(condition.title)
            return ConditionResult(False, f"the title is {quote(window.title)}, not {wanted}")
        if condition.url is not None and not _url_holds(self._match(condition.url), window.url):
            return ConditionResult(
                False, f"the URL is {window.url}, not {self._shown(condition.url)}"
            )
        return ConditionResult(True)

    def _file(self, condition: FileCondition) -> ConditionResult:
        from runner.data.reading import read_text

        path, name = self._context.path(condition.file), self._scope.text(condition.file)
        try:
            exists = path.exists()
        except OSError as error:
            return ConditionResult(None, f"cannot look for {name}: {error.strerror}")
        if exists != condition.exists:
            return ConditionResult(
                False, f"{name} still exists" if exists else f"there is no file {name}"
            )
        if condition.text is None or not exists:
            return ConditionResult(True)
        match = self._match(condition.text)
        try:
            text = read_text(path)
        except Failed as error:
            return ConditionResult(None, error.message)
        if match.holds(text):
            return ConditionResult(True)
        return ConditionResult(False, f"{name} has no text {self._shown(condition.text)}")

    def _that(self, condition: ExpressionCondition) -> ConditionResult:
        expression = condition.expression
        if self._scope.decide(expression):
            return ConditionResult(True)
        values = [
            f"{name} is {_brief(str(self._scope.values[name]))}"
            for name in sorted(expression.names & self._scope.values.keys())
            if not self._scope.is_secret(expression)
        ]
        source = expression.source.removeprefix("{{").removesuffix("}}").strip()
        return ConditionResult(
            False, f"{source} is false" + (f" ({', '.join(values)})" if values else "")
        )

    def _text(self, element: Element, deadline: Deadline) -> str:
        return str(self._context.driver.read(element, "text", deadline))

    def _match(self, value: Value) -> TextMatch:
        return TextMatch.from_data(self._scope.texts(value))

    def _shown(self, value: Value) -> str:
        return "the expected secret" if self._scope.is_secret(value) else str(self._match(value))


def _url_holds(match: TextMatch, url: str | None) -> bool:
    url = url or ""
    if match.text.startswith("/"):
        parts = urlsplit(url)
        url = parts.path
        if match.how != "matches":
            url += f"?{parts.query}" if "?" in match.text else ""
            url += f"#{parts.fragment}" if "#" in match.text else ""
    return match.holds(url) or match.holds(unquote(url))


def _brief(text: str) -> str:
    return shorten(text, 200)
