"""What happened within a step, one line for each thing."""

from runner.evidence.events import (
    Answered,
    Asked,
    Event,
    GoldenCompared,
    GuardDecided,
    KeyChanged,
    ModelCalled,
    Notice,
    Observed,
    Outcome,
    Repaired,
)
from runner.evidence.report.images import ImageEmbedder
from runner.evidence.report.markup import Content, Html, duration, tag
from runner.evidence.report.timeline import TimelineAction
from runner.evidence.report.values import as_text, value_block
from runner.evidence.trace import unpack

_TONES = {
    **dict.fromkeys(("done", "matched", "written", "approved", "locked"), "good"),
    **dict.fromkeys(("rejected", "differed", "missing", "refused", "dropped"), "bad"),
    **dict.fromkeys(("unknown", "taken", "picked"), "doubt"),
    "commit": "wait",
}
_CHOOSERS = {"lock": "the lock file", "model": "the model", "client": "an MCP client"}


def note(item: Event | TimelineAction, gallery: ImageEmbedder) -> Html | None:
    match item:
        case TimelineAction():
            return _action(item)
        case Outcome():
            return _line("Action", "quiet", "Nothing was sent", chip("not_sent"))
        case Observed(name=str()):
            name = f"{item.name}, from"
            return _line(
                "Read", "quiet", f"{name} the {item.source}", value_block(unpack(item.value))
            )
        case GoldenCompared():
            said = _remark(item.message if item.state == "written" else None)
            line = _line("Golden", "quiet", item.name, chip(item.state), said)
            return tag("div", line, gallery.golden(item))
        case KeyChanged():
            return _line("Once key", "quiet", tag("code", item.key), chip(item.state))
        case Asked():
            return _line("Asked", "wait", item.question, _remark(" · ".join(item.choices)))
        case Answered():
            return _line("Answered", "wait", item.answer, _remark(f"through {item.route}"))
        case GuardDecided():
            rule = _remark(f"rule: {item.rule}")
            return _line("Guard", "wait", f"{item.verb}: {item.message}", chip(item.state), rule)
        case ModelCalled():
            cost = f"{item.input_tokens:,} tokens in, {item.output_tokens:,} out"
            call = f"{item.model} · {cost} · {duration(item.seconds)}"
            answer = None if item.answer is None else value_block(item.answer)
            return _line("Model", "wait", call, answer, _remark(item.message))
        case Repaired():
            return _line("Target", "wait", item.reason, chip(item.state), change(item))
        case Notice():
            return _line(item.kind.capitalize(), "doubt", item.message)
    return None


def chip(state: str) -> Html:
    return tag(f"span.chip.{_TONES.get(state, 'quiet')}", state.replace("_", " "))


def change(repair: Repaired) -> Html:
    def side(shade: str, mark: str, text: str) -> Html:
        return tag(f"pre.{shade}", "\n".join(f"{mark} {line}" for line in text.splitlines()))

    old = repair.old and side("bad", "−", repair.old)
    return tag("div.change", old, side("good", "+", repair.new), _remark(repair.message))


def _action(action: TimelineAction) -> Html:
    intent = action.intent
    facts = []
    if intent.value is not None and intent.verb not in ("press", "menu", "write"):
        facts.append(f"value: {as_text(intent.value)}")
    if intent.chosen_by != "recipe":
        facts.append(f"chosen by {_CHOOSERS.get(intent.chosen_by, intent.chosen_by)}")
    return _line(
        f"Action {intent.action}",
        "quiet",
        intent.summary + (f" in {intent.app}" if intent.app else ""),
        chip("commit") if intent.commit else None,
        chip(action.outcome),
        _remark(" · ".join(facts)),
    )


def _line(label: str, shade: str, *content: Content) -> Html:
    return tag(f"div.note.{shade}", tag("b", label), tag("div", content))


def _remark(text: str | None) -> Html | None:
    return tag("small", text) if text else None
