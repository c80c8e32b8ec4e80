"""`llm_step` as a reading: no action, and an answer that has been checked."""

import json
from dataclasses import replace
from typing import Any

from runner.data.values import to_json
from runner.drivers.elements import Node
from runner.engine.marked.consulting import consult, require_model
from runner.engine.marked.sight import Sight
from runner.engine.run import Frame
from runner.errors import Failed
from runner.evidence.events import Notice
from runner.fuzzy import prompts, readings
from runner.fuzzy.outline import DRIVERS_CUT, Budget
from runner.language.plan import LlmStep

_BUDGET = Budget(elements=2000, characters=60_000, text=20_000)
_LONGEST_SOURCE = 400_000


def read(step: LlmStep, frame: Frame) -> object:
    require_model(frame)
    instruction = frame.run.secrets.redact(frame.scope.text(step.instruction))
    text, png = _screen(step, frame) if step.source is None else (_source(step, frame), None)
    returns, schema = step.returns, step.schema or "{}"

    def accept(answer: Any) -> object:
        if returns:
            return readings.converted(answer, returns, frame.plan.path.parent)
        return readings.validated(answer, schema)

    asked = readings.schema_for(returns) if returns else _as_object(json.loads(schema))
    question = prompts.reading(instruction, text, png, asked, strict=bool(returns))
    return consult(frame, question, accept)


def _as_object(schema: Any) -> dict[str, Any]:
    """`true` is a schema too."""
    return schema if isinstance(schema, dict) else {}


def _source(step: LlmStep, frame: Frame) -> str:
    value = frame.run.secrets.redact_data(to_json(frame.scope.render(step.source)))
    if value is None:
        raise Failed("from is null, so there is nothing to read")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) > _LONGEST_SOURCE:
        raise Failed(
            f"from has {len(text):,} characters, and a reading takes {_LONGEST_SOURCE:,}",
            "read it in parts, with for_each",
        )
    # Numbers have only now become text.
    return frame.run.secrets.redact(text) if text is not value else text


def _screen(step: LlmStep, frame: Frame) -> tuple[str, bytes | None]:
    sight = Sight(frame, step, step.instruction)
    sight.settle()
    view = sight.look()
    roots = tuple(_in_full(frame, root) for root in view.snapshot.roots)
    shown = sight.outline(replace(view.snapshot, roots=roots), _BUDGET, refs=False)
    if shown.cut:
        message = f"the model reads only a part of the screen ({shown.cut}); narrow it with within"
        frame.run.emit(Notice(step=frame.step, message=message))
    return shown.text, view.png


def _in_full(frame: Frame, node: Node) -> Node:
    """With the whole of each long passage, of which a snapshot holds the beginning."""
    element = node.element
    is_passage = not node.children or element.role == "paragraph"
    if is_passage and len(element.text) >= DRIVERS_CUT and element.value is None:
        element = replace(element, text=frame.driver.read(element, "text", frame.deadline()))
    return Node(element, tuple(_in_full(frame, child) for child in node.children))
