"""`ask_human`."""

from typing import Any

from runner.language import plan
from runner.language.vocabulary import RecipeReader
from runner.language.yaml_nodes import YamlNode


def read_ask_human(reader: RecipeReader, node: YamlNode, common: dict[str, Any]) -> plan.Step:
    if node.flag("takeover"):
        why = "cannot go with takeover"
        reader.refuse(node, ["as", "choices", "secret"], why, "ask in a step of its own")
    else:
        reader.refuse(node, ["expect"], "needs takeover: true", "or make it a step of its own")
        if "as" not in node:
            advice = "without as, the question is an approval; add as: answer"
            reader.refuse(node, ["choices", "secret"], 'needs "as"', advice)
    return plan.AskHuman(
        **common,
        question=reader.text_of(node, "ask_human") or "",
        choices=reader.value(node.get("choices")),
        secret=node.flag("secret"),
        takeover=node.flag("takeover"),
        expect=reader.condition_of(node, "expect"),
    )
