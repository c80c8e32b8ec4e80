"""What a model is shown of the screen, and the way back from its answer to an element."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from runner.clock import Deadline
from runner.drivers import naming
from runner.drivers.elements import Box, Element, Node, Snapshot
from runner.drivers.port import NotReady
from runner.drivers.roles import CONTROLS
from runner.drivers.targets import Target, quote
from runner.engine.looking import photos
from runner.engine.looking.finding import looks, settle, the_one, timed_out
from runner.engine.run import Frame
from runner.engine.sending import door
from runner.errors import Position
from runner.evidence.pictures import masked, png
from runner.fuzzy.bindings import Binding, bindings_in, keys_in, literal, target_from, wording_of
from runner.fuzzy.kinship import is_item, texts_in
from runner.fuzzy.models.model import BadAnswer
from runner.fuzzy.outline import Budget, Entry, Outline, outline
from runner.fuzzy.pinning import Pin, Pinner
from runner.fuzzy.survey import survey
from runner.language.plan import LlmStep, Step, Value

_SETTLE_SECONDS = 3.0
# Listing a very large page takes longer than finding one element on it.
_SURVEY_SECONDS = 60.0
_LONGEST_SIDE = 1280
_BUDGET = Budget()


@dataclass(frozen=True, slots=True)
class View:
    snapshot: Snapshot
    scope: Element | None
    png: bytes | None = None
    # What the picture shows.
    area: Box | None = None


class Sight:
    """The screen as one marked step sees it. `said` is all that the step says of what it wants."""

    def __init__(self, frame: Frame, step: Step, *said: Value) -> None:
        self._frame = frame
        self._at = step.at
        self._within = step.within if isinstance(step, LlmStep) else None
        self._vision = isinstance(step, LlmStep) and step.vision
        self.within = frame.scope.target(self._within) if self._within else None
        self.bindings = bindings_in(said, frame.scope.text)
        self.wording = " ".join(map(wording_of, said))

    def settle(self) -> None:
        door.dismiss(self._frame)
        settle(self._frame.driver, self._frame.deadline().within(_SETTLE_SECONDS))

    def look(self) -> View:
        frame, driver = self._frame, self._frame.driver
        deadline = frame.deadline()
        keys = [each.text for each in self.bindings if each.text.strip()] + keys_in(self.wording)
        for look in looks(driver, deadline):
            try:
                scope = the_one(driver, self.within, look) if self.within else None
                patience = Deadline.after(max(_SURVEY_SECONDS, frame.timeout))
                # The picture comes first, since taking it may scroll.
                picture = photos.capture(frame, driver, scope, patience) if self._vision else None
                snapshot = survey(driver, patience, scope=scope, within=self.within, keys=keys)
            except NotReady as error:
                last = error
                continue
            if picture is None:
                return View(snapshot, scope)
            image = masked(picture)
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            return View(snapshot, scope, png(image), picture.area)
        raise timed_out(frame, last, deadline)

    def outline(
        self,
        snapshot: Snapshot,
        budget: Budget = _BUDGET,
        *,
        refs: bool = True,
        previous: Outline | None = None,
        spent: Collection[str] = (),
    ) -> Outline:
        words = [self.wording, *(each.text for each in self.bindings)]
        redact = self._frame.run.secrets.redact
        return outline(snapshot, redact, words, budget, refs=refs, previous=previous, spent=spent)

    def target(self, data: Any, at: Position | None = None) -> Target:
        """A lock entry's target, for this row."""
        return target_from(data, at or self._at, self._frame.scope.text)

    def pin(self, view: View, entry: Entry, *, reading: bool = False) -> Pin:
        secrets = self._frame.run.secrets
        within = literal(self._within.data) if self._within else None
        if view.scope and entry.node.element.handle == view.scope.handle:
            key = "name" if view.scope.name else "text"
            return Pin(within if isinstance(within, dict) else {key: within})
        return Pinner(
            driver=self._frame.driver,
            bindings=self.bindings,
            wording=self.wording,
            render=self.target,
            accept=lambda data: secrets.redact_data(data) == data,
            reading=reading,
            within=within,
        ).pin(view.snapshot, entry)

    def plain_target(self, entry: Entry, pin: Pin) -> Target | None:
        """For the trace, and so for a replay. It need not follow the row."""
        if pin.target:
            return self.target(pin.target)
        secrets = self._frame.run.secrets
        name = partial(naming.target_for, self._frame.driver, entry.node, entry.ancestors)
        return name(
            Deadline.after(_SURVEY_SECONDS), accept=lambda target: not secrets.shows(str(target))
        )

    def confirmed(self, entry: Entry) -> Element:
        """The element as it is now. Raises NotReady if it is no longer what the model saw."""
        seen, driver = entry.node.element, self._frame.driver
        deadline = Deadline.after(_SURVEY_SECONDS)
        walk = driver.snapshot(seen, deadline, limit=2).walk()
        element = next((n.element for n, _ in walk if n.element.handle == seen.handle), None)
        renamed = element and element.role in CONTROLS and element.name != seen.name
        if element is None or element.role != seen.role or renamed:
            raise NotReady(f"{seen} changed while the model was choosing it")
        # A list that scrolls or sorts may keep its elements, and put other rows into them.
        row = next(filter(is_item, reversed((*entry.ancestors, entry.node))), None)
        if row and (about := _shown(self.bindings, [row])):
            now = survey(driver, deadline, scope=row.element)
            if not about <= _shown(self.bindings, now.roots):
                raise NotReady(f"the row of {seen} changed while the model was choosing it")
        return element


def entry_for(ref: str, shown: Outline) -> Entry:
    if ref not in shown.refs:
        raise BadAnswer(f"chose the ref {quote(ref[:40])}, which is not on the screen it was shown")
    return shown.refs[ref]


def _shown(bindings: Sequence[Binding], nodes: Sequence[Node]) -> set[Binding]:
    texts = [text for node in nodes for text, _ in texts_in(node)]
    return {each for each in bindings if any(map(each.is_in, texts))}
