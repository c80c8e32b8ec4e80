"""One `select` step for a choice in a combo box, in place of the clicks and keys that made it."""

from dataclasses import dataclass

from runner.recorder.recorded_steps import RecordedStep, RecordedSteps
from runner.ui.elements import Element
from runner.ui.targets import Target

# What the choice set off, which its step must deal with as the click on the option did.
_KEPT_OPTIONS = ("dialog", "download")


@dataclass(frozen=True, slots=True)
class Choice:
    field: Element
    # As the field could be named before its list opened.
    target: Target
    # How many steps there were by then.
    start: int

    def record(self, value: str | list[str], recorded: RecordedSteps) -> None:
        """May be called again for the same choice, when a further option is picked."""
        steps = recorded.steps
        earlier = steps[max(self.start - 1, 0) :]
        select = next((step for step in earlier if self._is_select(step)), None)
        if select is None:
            steps.append(select := RecordedStep("select", self.target, element=self.field))
        on_the_way = [step for step in steps[self.start :] if step is not select]
        recorded.drop_all(on_the_way)
        select.target, select.value = self.target, value
        select.options = {
            key: option
            for step in (select, *on_the_way)
            for key, option in step.options.items()
            if key in _KEPT_OPTIONS
        }

    def _is_select(self, step: RecordedStep) -> bool:
        return step.verb == "select" and step.acts_on(self.field)
