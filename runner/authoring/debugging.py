"""`recipe run --debug`: stops with the apps still open, to try steps and targets, then go on."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import pairwise

from runner.authoring.drafting import Draft, variable
from runner.authoring.inspecting import inspect
from runner.drivers.targets import quote
from runner.engine.looking.finding import NotFound, explain
from runner.engine.run import DEFAULT_TIMEOUT, Frame
from runner.engine.steps import run_steps
from runner.engine.steps.dispatch import LeaveLoop, Skip, around_each_step
from runner.errors import Failed, Invalid, Problem, RunnerError
from runner.evidence.console import Console
from runner.evidence.events import Asked
from runner.guard.secrets import HIDDEN
from runner.language.compiler import compile_text
from runner.language.diagnostics import BadRecipe
from runner.language.plan import Block, Observe, Plan, Step, Template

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

    def _around(self, step: Step, frame: Frame, attempt: Callable[[], None]) -> None:
        if self._trying or self._ended:
            attempt()
            return None
        if self._stepping or step.at in self._stops:
            stopped = Problem("stopped before this step", at=step.at)
            if not self._talk(frame, stopped, Failed("the run was ended in the debugger")):
                raise Skip
        while True:
            try:
                with self._inside(step):
                    return attempt()
            except RunnerError as error:
                # An error that the recipe handles, or that an inner step has shown, is no stop.
                if error.recorded or (isinstance(error, Failed) and self._is_caught(step)):
                    raise
                problem = Problem(error.message, tuple(error.hints), error.at or step.at)
                if not self._talk(frame, problem, error):
                    raise Skip from None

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

    def _talk(self, frame: Frame, problem: Problem, ending: RunnerError) -> bool:
        """True to run the step, False to skip it. Raises `ending` to end the run."""
        self._stepping = False
        self._say(frame, f"\n{problem}\n\n{_HELP}")
        while True:
            self._console(Asked(step=frame.step, question="", kind="text"))
            command, _, rest = self._read().partition(" ")
            if command in ("go", "step", "skip") and frame.run.in_doubt:
                self._say(frame, "an action's outcome is unknown, so you may only look, and quit")
            elif command in ("go", "step", "skip"):
                self._stepping = command == "step"
                return command != "skip"
            elif command == "quit":
                self._ended = True
                raise ending
            elif command:
                self._try(frame, command, rest)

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

    def _try(self, frame: Frame, command: str, rest: str) -> None:
        self._trying = True
        try:
            self._say(frame, self._answer(frame, command, rest))
        except BadRecipe as error:
            lines = (line for each in error.diagnostics for line in (each.message, *each.hints))
            self._say(frame, "\n".join(lines))
        except RunnerError as error:
            self._say(frame, "\n  ".join([error.message, *error.hints]))
        except LeaveLoop:
            self._say(frame, "break cannot be tried here")
        finally:
            self._trying = False

    def _answer(self, frame: Frame, command: str, rest: str) -> str:
        scope = frame.scope
        if command == "screen":
            return str(inspect(frame.driver, frame.run.secrets.redact, text=rest))
        if command == "find":
            [step] = self._compile(frame, f"observe: {rest}\n  as: _")
            if not isinstance(step, Observe) or not step.target:
                return "find takes a target, such as {role: button, name: Save}"
            target = scope.target(step.target)
            found = frame.driver.find(target, frame.deadline())
            if found.count == 1:
                return f"one match: {found.elements[0]}"
            hints = explain(frame.driver, NotFound(target, found))
            return "\n".join([f"{found.count} matches", *hints])
        if command == "show":
            return self._show(frame, rest)
        if ":" not in command:
            return _HELP
        line = f"{command} {rest}"
        self._tries += 1
        frame = replace(frame, timeout=frame.plan.timeout or DEFAULT_TIMEOUT)
        run_steps(frame, self._compile(frame, line), f"debug{self._tries}.")
        return ""

    def _show(self, frame: Frame, expression: str) -> str:
        if not expression:
            return "\n".join(f"{name}: {self._show(frame, name)}" for name in frame.scope.values)
        [step] = self._compile(frame, f"fail: {quote(variable(expression))}")
        template = getattr(step, "message", None)
        assert isinstance(template, Template)
        return HIDDEN if frame.scope.is_secret(template) else str(frame.scope.render(template))

    def _compile(self, frame: Frame, step: str) -> tuple[Step, ...]:
        """Only each app's name and kind matter here: the steps run on the apps that are open."""
        current_first = sorted(frame.apps.values(), key=lambda app: app is not frame.app)
        apps: dict[str, dict[str, object]] = {
            app.name: {"url": "about:blank"} if app.spec.kind == "browser" else {"attach": "app"}
            for app in current_first
        }
        text = Draft(apps=apps).to_yaml() + f"- {step}\n"
        return compile_text(text, frame.plan.path, known=list(frame.scope.values)).steps

    def _say(self, frame: Frame, text: str) -> None:
        if text:
            self._console.say((frame.run.secrets.redact(text), ""))
