"""Whether a row or a group can start again after its app has signed out, and at which page."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from runner.base import clock
from runner.base.errors import RunnerError, Status
from runner.evidence.events import Intent
from runner.language.verbs import Verb
from runner.ui.actions import Action

# Stands for an app's own url, which is known only once the app has started.
HOME = "home"
_MARK_IT = "if sending that action twice does no harm, give it repeatable: true"


@dataclass(frozen=True, slots=True)
class PastAction:
    intent: Intent
    at: float
    # It loads a page by its address, so nothing that was on the screen before it matters.
    navigates: bool
    # It may have put something into the page that loading the page again would lose.
    enters_data: bool
    # It has effects that the page's requests do not show, such as a file.
    reaches_past_page: bool


@dataclass(eq=False)
class RestartPoint:
    """One go at a row, a `once` group or an item of a loop."""

    noun: str
    # How many actions the run had sent before it.
    first_action: int
    # For each app with `sign_in`, the page that it began on. None if that must not be loaded.
    pages: Mapping[str, str | None]
    is_second: bool = False


@dataclass(frozen=True, slots=True)
class RestartRefusal:
    why: str
    advice: str = ""
    # An attempt around this one could still start again.
    only_this_one: bool = False


class SignedOut(RunnerError):
    """Unwinds to the attempt that will start again. It is no `Failed`, so no `catch` takes it."""

    status = Status.FAILED

    def __init__(self, app: str, attempt: RestartPoint) -> None:
        super().__init__(f"app {app} has signed out", f"signing in, to start {attempt.noun} again")
        self.app = app
        self.attempt = attempt


@dataclass
class Restarts:
    # Those that enclose the current step, outermost first.
    attempts: list[RestartPoint] = field(default_factory=list)
    signing_in: bool = False
    # By a loop's address and an app's name: whether its first item began at that app's url.
    began_at_home: dict[tuple[str, str], bool] = field(default_factory=dict)
    _actions: list[PastAction] = field(default_factory=list)
    # The actions of finished attempts that had a commit: what they entered has been used up.
    _finished: set[int] = field(default_factory=set)

    def note(self, intent: Intent, verb: Verb, action: Action, *, on_page: bool) -> None:
        """`on_page` is false for what is more than a person's input to a page."""
        if self.signing_in or not self.attempts:
            return
        follows_link = action.element is not None and action.element.role == "link"
        self._actions.append(
            PastAction(
                intent,
                clock.now(),
                navigates=verb.navigates,
                enters_data=not (verb.read_only or follows_link),
                reaches_past_page=not on_page or action.download is not None,
            )
        )

    @contextmanager
    def attempt(
        self, noun: str, pages: Mapping[str, str | None], *, is_second: bool
    ) -> Iterator[RestartPoint]:
        attempt = RestartPoint(noun, len(self._actions), pages, is_second)
        self.attempts.append(attempt)
        try:
            yield attempt
        finally:
            self.attempts.pop()
            if any(each.intent.commit for each in self._actions[attempt.first_action :]):
                self._finished.update(range(attempt.first_action, len(self._actions)))

    def forget(self, attempt: RestartPoint) -> None:
        del self._actions[attempt.first_action :]

    def choose(self, app: str, last_write: float | None) -> RestartPoint | RestartRefusal:
        """The innermost attempt that can start again, or why none can."""
        obstacles = []
        for attempt in reversed(self.attempts):
            obstacle = self._danger(attempt, app, last_write) or self._lost_start(attempt, app)
            if obstacle is None:
                return attempt
            obstacles.append(obstacle)
            if not obstacle.only_this_one:
                break
        return obstacles[0]

    def opens_its_own_page(self, attempt: RestartPoint, app: str) -> bool:
        own = (each for each in self._actions[attempt.first_action :] if each.intent.app == app)
        first = next(own, None)
        return first is not None and first.navigates

    def _danger(
        self, attempt: RestartPoint, app: str, last_write: float | None
    ) -> RestartRefusal | None:
        if attempt.is_second:
            return RestartRefusal(f"{attempt.noun} has been started again once already")
        actions = self._actions[attempt.first_action :]
        for each in sorted(actions, key=lambda each: not each.intent.commit):
            sent = f"{attempt.noun} has sent {each.intent.summary}"
            if each.intent.commit:
                return RestartRefusal(f"{sent}, which is a commit")
            may_have_written = last_write is not None and last_write >= each.at
            elsewhere = each.reaches_past_page or each.intent.app != app
            if not each.intent.repeatable and (elsewhere or may_have_written):
                return RestartRefusal(f"{sent}, which may have changed something", _MARK_IT)
        return None

    def _lost_start(self, attempt: RestartPoint, app: str) -> RestartRefusal | None:
        """Starting again would go on without what was entered before, and might commit that."""
        if self.opens_its_own_page(attempt, app):
            return None
        if attempt.pages.get(app) and not self._has_entered_data(app, before=attempt.first_action):
            return None
        return RestartRefusal(
            f"the page on which {attempt.noun} began cannot be brought back",
            "begin it with an open step",
            only_this_one=True,
        )

    def _has_entered_data(self, app: str, before: int) -> bool:
        for index in reversed(range(before)):
            each = self._actions[index]
            if each.intent.app != app:
                continue
            if each.navigates:
                return False
            if each.enters_data and index not in self._finished:
                return True
        return False
