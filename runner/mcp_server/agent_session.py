"""One job that an agent is doing. Each step is written first, then run as a recipe's step is.

So what is saved is what ran, and all of it went through the guards.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from runner.apps import APP_KINDS
from runner.authoring.expectations import Backdrop, expectation
from runner.authoring.recipe_writer import (
    RecipeDraft,
    TemplateText,
    identifier,
    variable,
    with_variables,
)
from runner.base import settings
from runner.base.errors import Failed, Invalid, Problem, Status
from runner.base.secrets import Secrets, marker_for
from runner.engine.app_instances import AppInstance
from runner.engine.dispatch import run_steps
from runner.engine.options import Options
from runner.engine.queries.element_search import settle
from runner.language.plan import Plan
from runner.mcp_server.screen import ShownElements
from runner.session.compiling import compile_text
from runner.session.ending import Ending
from runner.session.hosts import DriverHosts
from runner.session.lifecycle import open_run
from runner.ui.elements import Snapshot

_SETTLE_SECONDS = 2


class AgentSession:
    def __init__(
        self, root: Path, options: Options, hosts: DriverHosts, secrets: Mapping[str, str]
    ) -> None:
        self.draft = RecipeDraft()
        self._path = root / "agent.yaml"
        self._screens: dict[str, ShownElements] = {}
        self._backdrops: defaultdict[str, Backdrop] = defaultdict(Backdrop)
        self._current = ""
        # What each step could have known: the values read before it.
        self._known: list[dict[str, str]] = []
        self._read: dict[str, str] = {}
        self._secret_names = {env: identifier(env, "secret") for env in secrets}
        self._attempts = 0
        self._stack = ExitStack()
        plan = Plan(path=self._path, source="", name="An agent's job", steps=())
        self._session = self._stack.enter_context(open_run(plan, options, hosts, Secrets()))
        self.run = self._session.run
        self._context = self._session.root_context()
        self._stack.enter_context(hosts.display_access.occupied())
        self._scope = self._context.scope
        for env, name in self._secret_names.items():
            self.run.secrets.add(secrets[env], marker_for(name))
            self._scope.bind(name, secrets[env], secret=True)
        self._session.start({})

    def open(self, name: str, entry: dict[str, Any]) -> ShownElements:
        stem, number = name, 1
        while name in self.draft.apps:
            number += 1
            name = f"{stem}{number}"
        plan = self._compile(RecipeDraft(apps={name: entry}, steps=[{"set": {"opened": True}}]))
        spec = plan.apps[name]
        app = AppInstance(spec, APP_KINDS[spec.kind], self._scope, self._path.parent, self.run)
        self._stack.callback(app.stop)
        self._context = replace(self._context, apps={**self._context.apps, name: app})
        screen = ShownElements(replace(self._context, app=app))
        settle(screen.context.driver, screen.context.deadline().within(_SETTLE_SECONDS))
        self.draft.apps[name], self._screens[name], self._current = entry, screen, name
        return screen

    def screen(self, app: str | None) -> ShownElements:
        if app is not None and app not in self._screens:
            raise Invalid(f'no app is named "{app}"', f"these are open: {', '.join(self._screens)}")
        if not self._screens:
            raise Invalid("no app is open", "call open first")
        self._current = app or self._current
        return self._screens[self._current]

    def secret(self, env: str) -> TemplateText:
        if env not in self._secret_names:
            offered = ", ".join(self._secret_names) or "none"
            raise Invalid(f"{env} is not a secret that this server may type; those are: {offered}")
        return self.draft.secret(self._secret_names[env], env)

    def act(self, step: dict[str, Any], before: Snapshot) -> Snapshot:
        screen = self.screen(None)
        backdrop = self._backdrops[self._current]
        backdrop.see(before)
        kept = self.perform(step)
        settle(screen.context.driver, screen.context.deadline().within(_SETTLE_SECONDS))
        after = screen.snapshot()
        if "expect" not in kept and step["act"] in ("click", "press", "menu", "open"):
            drawn = expectation(before, after, backdrop)
            if drawn and not self.run.secrets.shows(str(drawn)):
                kept["expect"] = drawn
        return after

    def read(self, step: dict[str, Any]) -> object:
        name = step["as"]
        if name in self._secret_names.values():
            raise Invalid(f"{name} names a secret; choose another name")
        self.perform(step)
        value = self._scope.values[name]
        self.draft.outputs[name] = variable(name)
        if isinstance(value, str):
            self._read[name] = value
        return value

    def perform(self, step: dict[str, Any]) -> dict[str, Any]:
        """Only a step that passed is kept. Returns it as kept."""
        if self._current != next(iter(self.draft.apps)):
            step = {**step, "app": self._current}
        # The IDs under which a person's `--answer` meets the guards' questions.
        is_secret = isinstance(step.get("value"), TemplateText)
        kind = "commit" if step.get("commit") else "secret" if is_secret else "action"
        plan = self._compile(RecipeDraft(apps=self.draft.apps, steps=[{**step, "id": kind}]))
        self._attempts += 1
        context = replace(self._context, app=next(iter(self._context.apps.values())))
        run_steps(context, plan.steps, f"{self._attempts}.")
        if kind != "action":
            earlier = sum(each.get("id", "").startswith(kind) for each in self.draft.steps)
            step = {**step, "id": f"{kind}{earlier + 1}" if earlier else kind}
        self.draft.steps.append(step)
        self._known.append(dict(self._read))
        return step

    def recipe(self, name: str, inputs: Mapping[str, str]) -> str:
        """A value that was read, or is named in `inputs`, becomes a variable where it is used."""
        if not self.draft.steps:
            raise Failed("no step has been done yet, so there is nothing to save")
        if taken := inputs.keys() & {*self.draft.inputs, *self.draft.outputs}:
            raise Invalid(f"the name {min(taken)} is in use; choose another for that input")
        pairs = zip(self.draft.steps, self._known, strict=True)
        draft = replace(
            self.draft,
            name=name,
            inputs={key: {"default": text} for key, text in inputs.items()} | self.draft.inputs,
            steps=[with_variables(step, {**known, **inputs}) for step, known in pairs],
        )
        return draft.to_yaml()

    def close(self) -> None:
        with self._stack:
            if self.run.at_most_once.in_doubt:
                doubt = Problem("an action's outcome is unknown")
                self._session.finish(Ending(Status.UNCERTAIN, doubt))
            else:
                self._session.finish(Ending(Status.PASSED))

    def _compile(self, draft: RecipeDraft) -> Plan:
        return compile_text(draft.to_yaml(), self._path, known=list(self._scope.values))


def secrets_from(names: tuple[str, ...]) -> dict[str, str]:
    for name in names:
        if not settings.variable(name):
            raise Invalid(f"--secret {name}: that environment variable is not set")
    return {name: settings.variable(name) for name in names}
