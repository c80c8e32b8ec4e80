"""The rows of the timeline."""

from collections.abc import Iterable
from pathlib import PurePath

from runner.base.errors import Position
from runner.evidence.events import Asked, GoldenCompared, KeyChanged, PictureKept, Repaired
from runner.evidence.report.images import ImageEmbedder
from runner.evidence.report.markup import Content, Html, counted, duration, sign, tag, tone, word
from runner.evidence.report.source import Sources
from runner.evidence.report.step_details import chip, note
from runner.evidence.report.timeline import OmittedSteps, Timeline, TimelineStep

# A group of more steps than this starts closed, unless something in it needs a look.
_OPEN_UP_TO = 25
# In a timeline of more failures than this, only the one that ended the run starts open.
_OPEN_FAILURES = 10


class TimelineRenderer:
    def __init__(
        self, timeline: Timeline, gallery: ImageEmbedder, culprit: TimelineStep | None
    ) -> None:
        self._timeline = timeline
        self._gallery = gallery
        self._sources = Sources(timeline.start.sources)
        self._culprit = culprit
        self._path = set(culprit.lineage() if culprit else ())
        self._few_failures = len(timeline.failures) <= _OPEN_FAILURES

    def of(self, items: Iterable[TimelineStep | OmittedSteps]) -> list[Html]:
        return [
            self._step(item) if isinstance(item, TimelineStep) else _gap(item) for item in items
        ]

    def _step(self, step: TimelineStep) -> Html:
        start = step.start
        inside: list[Content] = []
        if not step.children and start.kind != "round":
            inside.append(self._sources.excerpt(start.at))
        if step is self._culprit:
            inside.append(tag("p", tag("a", "What happened here is at the top", href="#trouble")))
        else:
            if step.error:
                text = "\n".join((step.error.message, *step.error.hints))
                inside.append(tag(f"pre.hints.{tone(step.status)}", text))
            inside += happenings(step, self._gallery)
        row = tag(
            "summary.row",
            sign(step.status),
            tag("span.title", start.title, _chips(step)),
            _place(start.at),
            tag("span.took", duration(step.seconds)),
            tag("span.span", tag(f"i.{tone(step.status)}", style=self._span(step))),
        )
        return tag(
            "details.step.group" if step.children else "details.step",
            row,
            tag("div.inside", inside) if inside else None,
            tag("div.steps", self.of(step.children)) if step.children else None,
            id=f"step-{start.step}",
            open=self._starts_open(step) and "",
        )

    def _starts_open(self, step: TimelineStep) -> bool:
        if step in self._path:
            return step is not self._culprit
        if step.notable and self._few_failures:
            return True
        if step.children:
            is_later_round = step.start.kind == "round" and not step.start.address.endswith("#1")
            return not is_later_round and len(step.children) <= _OPEN_UP_TO
        return any(
            isinstance(each, PictureKept)
            or (isinstance(each, GoldenCompared) and each.state != "matched")
            for each in step.notes
        )

    def _span(self, step: TimelineStep) -> str:
        whole = self._timeline.seconds or 1
        left = min(step.start.time / whole, 0.97)
        return f"margin-left:{left:.1%};width:{min(step.seconds / whole, 1 - left):.1%}"


def happenings(step: TimelineStep, gallery: ImageEmbedder) -> list[Html]:
    pictures = [each for each in step.notes if isinstance(each, PictureKept)]
    parts = [*(note(each, gallery) for each in step.notes), gallery.screens(pictures)]
    return [part for part in parts if part]


def _chips(step: TimelineStep) -> list[Html]:
    chips = []
    if actions := step.own_actions:
        numbers = range(actions[0].intent.action, actions[-1].intent.action + 1)
        chips.append(tag("span.chip.quiet", _numbered(numbers)))
        chips += [chip("commit") for action in actions if action.intent.commit]
        chips += [chip(action.outcome) for action in actions if action.outcome != "done"]
    labels = {}
    for each in step.notes:
        match each:
            case KeyChanged(state="skipped"):
                labels["done before"] = "quiet"
            case Repaired():
                labels["from the lock file" if each.state == "reused" else "repaired"] = "wait"
            case GoldenCompared(state="written"):
                labels["golden written"] = "wait"
            case Asked():
                labels["asked"] = "wait"
    return chips + [tag(f"span.chip.{shade}", label) for label, shade in labels.items()]


def _place(at: Position) -> Html:
    return tag("span.place", tag("span", PurePath(at.file).name), f":{at.line}")


def _numbered(actions: range) -> str:
    return f"action {actions[0]}" if len(actions) == 1 else f"actions {actions[0]}–{actions[-1]}"


def _gap(gap: OmittedSteps) -> Html:
    facts = [f"{count:,} {word(status).lower()}" for status, count in gap.statuses.items()]
    if gap.actions:
        facts.append(_numbered(gap.actions))
    return tag(
        "p.gap",
        f"{counted(gap.statuses.total(), gap.noun)} left out to keep this page light: ",
        f"{', '.join(facts)}, {duration(gap.seconds)}. The trace has them all.",
    )
