"""Every step has an app if it needs one, and asks only what that kind of app can do."""

from collections.abc import Iterator, Mapping

from runner.base.errors import Position
from runner.language import plan
from runner.language.checks.traversal import parts_of
from runner.language.diagnostics import Problems, advise
from runner.language.source import pointing_at
from runner.language.verbs import VERBS

_INSTEAD = {
    "css": "find it by role, name, label, text or id",
    "open": "open a file through the app's menu, or name it in launch",
    "upload": "fill in the app's file chooser",
    "invoke": "use click",
    "url": "use title",
    "read: url": "use read: title",
    "dialog": "a desktop dialog is a window: click its button in the next step",
    "download": "save through the app, and expect the file",
}
_ON_SCREEN = (plan.Observe, plan.TargetSpec, plan.WindowCondition)


def check_apps(recipe: plan.Plan, problems: Problems) -> None:
    _AppChecker(problems).recipe(recipe, {}, None)


class _AppChecker:
    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._seen: set[object] = set()
        self._lacks_apps = False

    def recipe(self, recipe: plan.Plan, callers: Mapping[str, str], current: str | None) -> None:
        """`callers` maps the apps that come through `use` to their kinds."""
        kinds = {name: app.kind for name, app in recipe.apps.items()} | dict(callers)
        current = next(iter(recipe.apps), current)
        situation = (recipe.path, frozenset(kinds.items()), current)
        if situation not in self._seen:
            self._seen.add(situation)
            for app in recipe.apps.values():
                self._check_kind(app.dismiss, app.name, kinds)
            self._steps(recipe.steps + recipe.finally_steps, kinds, current)

    def _steps(
        self, steps: tuple[plan.Step, ...], kinds: Mapping[str, str], outer: str | None
    ) -> None:
        for step in steps:
            app = step.app or outer
            if step.app and step.app not in kinds and "" not in kinds:
                self._problems.add(
                    step.app_at or step.at,
                    f'there is no app "{step.app}"',
                    advise(step.app, kinds, "the apps") or "declare it under apps",
                )
            elif app is not None:
                self._check_kind(step, app, kinds)
            elif not self._lacks_apps and any(map(_needs_app, parts_of(step))):
                self._lacks_apps = True
                self._problems.add(
                    step.at,
                    "this step needs an app, and the recipe has none",
                    'declare one, as in apps: {site: {url: "https://example.com"}}',
                    "a recipe that is meant for use has its caller's apps: check the caller",
                )
            if isinstance(step, plan.Use):
                self.recipe(step.plan, kinds, app)
            self._steps(step.children, kinds, app)

    def _check_kind(self, part: object, app: str, kinds: Mapping[str, str]) -> None:
        if kind := kinds.get(app):
            for word, at in _foreign(part, kind):
                self._problems.add(
                    pointing_at(word, at),
                    f'{word} has no meaning in "{app}", which is a {kind} app',
                    _INSTEAD.get(word, ""),
                )


def _needs_app(part: object) -> bool:
    if isinstance(part, plan.Act):
        return part.verb in VERBS and bool(VERBS[part.verb].apps)
    if isinstance(part, plan.LlmStep):
        return part.source is None
    return isinstance(part, _ON_SCREEN) or (isinstance(part, plan.AskHuman) and part.takeover)


def _foreign(whole: object, kind: str) -> Iterator[tuple[str, Position]]:
    """What has no meaning in this kind of app."""
    if isinstance(whole, plan.Act) and _needs_app(whole) and kind not in VERBS[whole.verb].apps:
        yield whole.verb, whole.at
    if kind == "browser":
        return
    for part in parts_of(whole):
        match part:
            case plan.Act():
                yield from ((key, part.at) for key in ("dialog", "download") if key in part.options)
            case plan.Observe(read="url"):
                yield "read: url", part.at
            case plan.WindowCondition() if part.url is not None:
                yield "url", part.at
            case plan.TargetSpec():
                if any(isinstance(data, Mapping) and "css" in data for data in parts_of(part.data)):
                    yield "css", part.at
