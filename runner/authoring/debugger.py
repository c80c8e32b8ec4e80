"""`recipe run --debug`: stops with the apps still open, to try steps and targets, then go on."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import pairwise

from runner.authoring.inspector import inspect
from runner.authoring.recipe_writer import RecipeDraft, variable
from runner.base.errors import Failed, Invalid, Problem, RunnerError
from runner.base.secrets import HIDDEN
from runner.engine.context import DEFAULT_TIMEOUT, StepContext
from runner.engine.dispatch import BreakLoop, SkipStep, around_each_step, run_steps
from runner.engine.queries.element_search import NotFound, explain
from runner.evidence.console import Console
from runner.evidence.events import Asked
from runner.language.diagnostics import BadRecipe
from runner.language.plan import Block, Observe, Plan, Step, Template
from runner.session.compiling import compile_text
from runner.ui.targets import quote

_HELP = """\
  {act: click, target: Save}   try any step, written on one line
  find TARGET                  list what a target matches
  screen [TEXT]                outline the screen, with targets to paste
  show EXPRESSION              print a value; alone, all the variables
  go                           run this step, again if it failed, and carry on
  step                         the same, and stop before the next
  skip                         carry on after this step
  quit                         end the run here"""


class Debugger:
    def __init__(self, plan: Plan, stops: Collection[str], console: Console) -> None:
        self._console = console
        steps = [step for each in plan.with_used() for step in each.walk()]
        lines = {str(step.at.line): step for step in plan.walk()}
        self._stops = set()
        for stop in stops:
            named = [step for step in steps if step.id == stop or step is lines.get(stop)]
            if not named:
                raise Invalid(f'--stop-at: no step has the id "{stop}" or starts on that line')
            self._stops |= {step.at for step in named}
        self._stepping = self._trying = self._ended = False
        self._tries = 0
        self._enclosing: list[Step] = []

    def attach(self) -> None:
        around_each_step.set(self._around)

    def _around(self, step: Step, context: StepContext, attempt: Callable[[], None]) -> None:
        if self._trying or self._ended:
            attempt()
            return None
        if self._stepping or step.at in self._stops:
            stopped = Problem("stopped before this step", at=step.at)
            if not self._talk(context, stopped, Failed("the run was ended in the debugger")):
                raise SkipStep
        while True:
            try:
                with self._inside(step):
                    return attempt()
            except RunnerError as error:
                # An error that the recipe handles, or that an inner step has shown, is no stop.
                if error.recorded or (isinstance(error, Failed) and self._is_caught(step)):
                    raise
                problem = Problem(error.message, tuple(error.hints), error.at or step.at)
                if not self._talk(context, problem, error):
                    raise SkipStep from error

    @contextmanager
    def _inside(self, step: Step) -> Iterator[None]:
        self._enclosing.append(step)
        try:
            yield
        finally:
            self._enclosing.pop()

    def _is_caught(self, step: Step) -> bool:
        return any(
            isinstance(outer, Block) and outer.catch is not None and inner in outer.steps
            for outer, inner in pairwise([*self._enclosing, step])
        )

    def _talk(self, context: StepContext, problem: Problem, ending: RunnerError) -> bool:
        """True to run the step, False to skip it. Raises `ending` to end the run."""
        self._stepping = False
        self._say(context, f"\n{problem}\n\n{_HELP}")
        while True:
            self._console(Asked(step=context.step, question="", kind="text"))
            command, _, rest = self._read().partition(" ")
            if command in ("go", "step", "skip") and context.run.at_most_once.in_doubt:
                self._say(context, "an action's outcome is unknown, so you may only look, and quit")
            elif command in ("go", "step", "skip"):
                self._stepping = command == "step"
                return command != "skip"
            elif command == "quit":
                self._ended = True
                raise ending
            elif command:
                self._try(context, command, rest)

    def _read(self) -> str:
        with suppress(ImportError):
            import readline  # noqa: F401 (gives the prompt its history and editing)
        try:
            if sys.stdout.isatty():
                return input("debug> ").strip()
            print("debug> ", end="", file=sys.stderr, flush=True)
            return input().strip()
        except EOFError:
            return "quit"

    def _try(self, context: StepContext, command: str, rest: str) -> None:
        self._trying = True
        try:
            self._say(context, self._answer(context, command, rest))
        except BadRecipe as error:
            lines = (line for each in error.diagnostics for line in (each.message, *each.hints))
            self._say(context, "\n".join(lines))
        except RunnerError as error:
            self._say(context, "\n  ".join([error.message, *error.hints]))
        except BreakLoop:
            self._say(context, "break cannot be tried here")
        finally:
            self._trying = False

    def _answer(self, context: StepContext, command: str, rest: str) -> str:
        scope = context.scope
        if command == "screen":
            return str(inspect(context.driver, context.run.secrets.redact, text=rest))
        if command == "find":
            [step] = self._compile(context, f"observe: {rest}\n  as: _")
            if not isinstance(step, Observe) or not step.target:
                return "find takes a target, such as {role: button, name: Save}"
            target = scope.target(step.target)
            found = context.driver.find(target, context.deadline())
            if found.count == 1:
                return f"one match: {found.elements[0]}"
            hints = explain(context.driver, NotFound(target, found))
            return "\n".join([f"{found.count} matches", *hints])
        if command == "show":
            return self._show(context, rest)
        if ":" not in command:
            return _HELP
        line = f"{command} {rest}"
        self._tries += 1
        context = replace(context, timeout=context.plan.timeout or DEFAULT_TIMEOUT)
        run_steps(context, self._compile(context, line), f"debug{self._tries}.")
        return ""

    def _show(self, context: StepContext, expression: str) -> str:
        if not expression:
            return "\n".join(
                f"{name}: {self._show(context, name)}" for name in context.scope.values
            )
        [step] = self._compile(context, f"fail: {quote(variable(expression))}")
        template = getattr(step, "message", None)
        assert isinstance(template, Template)
        return HIDDEN if context.scope.is_secret(template) else str(context.scope.render(template))

    def _compile(self, context: StepContext, step: str) -> tuple[Step, ...]:
        """Only each app's name and kind matter here: the steps run on the apps that are open."""
        current_first = sorted(context.apps.values(), key=lambda app: app is not context.app)
        apps: dict[str, dict[str, object]] = {
            app.name: {app.kind.starts[0]: "open already"} for app in current_first
        }
        text = RecipeDraft(apps=apps).to_yaml() + f"- {step}\n"
        return compile_text(text, context.plan.path, known=list(context.scope.values)).steps

    def _say(self, context: StepContext, text: str) -> None:
        if text:
            self._console.say((context.run.secrets.redact(text), ""))
