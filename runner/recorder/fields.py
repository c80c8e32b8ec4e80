"""One step for each field that a person set, with the value that it had when they left it."""

from dataclasses import dataclass
from itertools import takewhile

from runner.recorder.passwords import Passwords
from runner.recorder.recorded_steps import RecordedStep, RecordedSteps
from runner.ui.elements import Element, Snapshot
from runner.ui.targets import Target


@dataclass(slots=True)
class _FieldEdit:
    target: Target | None
    first: Element
    latest: Element
    typed: bool = False
    # What was typed, once a password field has been changed; "" if that is not known.
    password: str | None = None

    @property
    def changed(self) -> bool:
        """A value that was typed counts even if it was there already: next time it may not be."""
        if self.password is not None or self.latest.value != self.first.value:
            return True
        return self.typed and bool(self.latest.value)


class Fields:
    def __init__(self, recorded: RecordedSteps, passwords: Passwords) -> None:
        self._recorded, self._passwords = recorded, passwords
        self._edit: _FieldEdit | None = None
        # A field whose password has been revealed is no less secret.
        self._secret: set[str] = set()

    def is_in(self, field: Element | None) -> bool:
        return bool(field and self._edit and self._edit.first.handle == field.handle)

    def enter(self, field: Element, target: Target | None) -> None:
        self._edit = _FieldEdit(target, field, field)

    def discard(self) -> None:
        """What was typed has turned out to be a search for an option."""
        self._edit = None

    def update(self, field: Element, password: str) -> None:
        assert self._edit
        self._edit.latest, self._edit.typed = field, True
        if field.password:
            self._edit.password = password

    def see(self, screen: Snapshot) -> None:
        elements = [node.element for node, _ in screen.walk()]
        self._secret |= {element.handle for element in elements if element.password}
        now = next(filter(self.is_in, elements), None)
        if now and self._edit:
            self._edit.latest = now

    def leave(self) -> bool:
        """Whether the field was changed."""
        edit, self._edit = self._edit, None
        if not edit or not (edit.changed or (edit.typed and self._earlier(edit.first))):
            return False
        field, value = edit.latest, edit.latest.value or ""
        if not edit.target:
            self._recorded.gap(f"the value of a {field.role} that cannot be named")
            return True
        earlier = self._earlier(field)
        if edit.password is not None or field.handle in self._secret:
            caption = edit.first.label or edit.first.name
            value = self._passwords.declare(caption, edit.password or value)
        if not earlier:
            chooses = field.role in ("combobox", "listbox", "radiogroup") and not field.editable
            step = RecordedStep("select" if chooses else "fill", edit.target, value, {}, edit.first)
            self._recorded.steps.append(step)
        elif not value and earlier.element and not earlier.element.value:
            self._recorded.drop(earlier)
        else:
            earlier.value = value
        return True

    def _earlier(self, field: Element) -> RecordedStep | None:
        """The step that this corrects. A choice may change the form, so none is looked past."""
        steps = self._recorded.steps
        recent = [*steps[-1:], *takewhile(lambda step: step.verb == "fill", reversed(steps))]
        settings = (step for step in recent if step.verb in ("fill", "select"))
        return next((step for step in settings if step.acts_on(field)), None)
