"""The report of one run, section by section."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from runner.base.secrets import HIDDEN
from runner.evidence.report.failure_summary import find_trouble, trouble_card
from runner.evidence.report.images import ImageEmbedder
from runner.evidence.report.markup import Content, Html, banner, counted, duration, tag, write_page
from runner.evidence.report.step_details import change, chip, note
from runner.evidence.report.steps import TimelineRenderer
from runner.evidence.report.timeline import Timeline
from runner.evidence.report.values import value_block
from runner.evidence.trace import read_trace, unpack


def write_report(run_dir: Path) -> Path:
    """From the folder alone. Raises Invalid if it holds no readable trace, and OSError."""
    timeline, gallery = Timeline(read_trace(run_dir)), ImageEmbedder(run_dir)
    start, end = timeline.start, timeline.end
    problem, culprit = find_trouble(timeline)
    # Made in order of importance, since the gallery may run out of room.
    trouble = trouble_card(timeline, problem, culprit, gallery) if problem else None
    last_pictures = gallery.screens(timeline.last_pictures)
    rows = TimelineRenderer(timeline, gallery, culprit).of(timeline.steps)
    inputs = {name: unpack(value) for name, value in start.inputs.items()}
    path = run_dir / "report.html"
    write_page(
        path,
        timeline.status,
        start.name,
        banner(timeline.status, start.name, _byline(timeline), _figures(timeline)),
        trouble,
        _section("Worth knowing", "padded", _notices(timeline, gallery)),
        _section("Outputs", "pairs", _pairs(end.outputs if end else {})),
        _section("Repairs", "padded", _repairs(timeline)),
        _section("Timeline", "timeline", rows),
        _section("Once keys", "pairs", _keys(timeline)),
        _section("Last screen", "padded", last_pictures),
        _section("Inputs", "pairs", _pairs(inputs | dict.fromkeys(start.secret_inputs, HIDDEN))),
        tag("footer", f"Run {start.run} · recipe-runner {start.version}"),
    )
    return path


def _section(heading: str, kind: str, content: Content) -> Html | None:
    if not content:
        return None
    card = tag(f"{'dl' if kind == 'pairs' else 'div'}.card.{kind}", content)
    return tag("section", tag("h2", heading), card)


def _byline(timeline: Timeline) -> str:
    start = timeline.start
    parts = [PurePath(start.recipe).name, f"{start.started[:10]} {start.started[11:]}"]
    if start.mode != "auto":
        parts.append(f"mode {start.mode}")
    if start.replay_of:
        parts.append(f"replay of {start.replay_of}")
    return " · ".join(parts)


def _figures(timeline: Timeline) -> dict[str, str]:
    nouns = {"steps": "step", "actions": "action", "commits": "commit"}
    nouns |= {"calls": "model call", "tokens": "token"}
    figures = {"time": duration(timeline.seconds)}
    for key, noun in nouns.items():
        if count := timeline.counts[key]:
            number, _, label = counted(count, noun).partition(" ")
            figures[label] = number
    return figures


def _notices(timeline: Timeline, gallery: ImageEmbedder) -> list[Html | None]:
    lines = [note(notice, gallery) for notice in timeline.notices]
    if more := timeline.counts["notices"] - len(lines):
        lines.append(tag("small", f"The trace has {more:,} more."))
    return lines


def _repairs(timeline: Timeline) -> list[Html]:
    return [
        tag(
            "div",
            tag("p.title", tag("b", step.title), chip(repair.state)),
            tag("p", tag("small", f"{step.at} · {repair.reason}")),
            change(repair),
        )
        for step, repair in timeline.repairs.values()
    ]


def _keys(timeline: Timeline) -> list[Html]:
    rows = [_pair(chip(state), tag("code", key)) for key, state in timeline.keys.items()]
    if more := timeline.counts["unlisted keys"]:
        rows.append(_pair("", f"The trace has {more:,} more."))
    return rows


def _pairs(values: Mapping[str, object]) -> list[Html]:
    return [_pair(name, value_block(value)) for name, value in values.items()]


def _pair(name: str, value: str) -> Html:
    return tag("div", tag("dt", name), tag("dd", value))
