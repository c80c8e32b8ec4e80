"""`llm_step`."""

import json
from types import MappingProxyType
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from runner.base.text import shorten
from runner.language import plan
from runner.language.targets import area
from runner.language.vocabulary import RecipeReader
from runner.language.yaml_nodes import YamlNode


def read_llm_step(reader: RecipeReader, node: YamlNode, common: dict[str, Any]) -> plan.Step:
    if "expect" in node:
        why = "is for a reading, and expect makes this step a goal"
        reader.refuse(node, ["as", "returns", "schema", "from"], why, "make them two steps")
    else:
        _check_reading(reader, node)
    within = node.get("within")
    returns = {name: kind.text for name, kind in node.pairs("returns").items()}
    return plan.LlmStep(
        **common,
        instruction=reader.text_of(node, "llm_step") or "",
        expect=reader.condition_of(node, "expect"),
        max_actions=int(float(node.literal("max_actions") or 8)),
        returns=MappingProxyType(returns) if returns else None,
        schema=_schema(reader, node.get("schema")),
        source=reader.value(node.get("from")),
        within=area(reader, within) if within else None,
        vision=node.flag("vision"),
    )


def _check_reading(reader: RecipeReader, node: YamlNode) -> None:
    if not ("as" in node and ("returns" in node or "schema" in node)) and not node.damaged:
        reader.problems.add(
            node.at,
            "llm_step must be a goal or a reading",
            "a goal needs expect; a reading needs as, and returns or schema",
        )
        return
    reader.refuse(node, ["max_actions"], "is for a goal", "a reading takes no action")
    if "returns" in node:
        reader.refuse(node, ["schema"], "cannot go with returns", "keep one of the two")
    if "from" in node:
        reader.refuse(node, ["within", "vision"], "cannot go with from", "from replaces the screen")


def _schema(reader: RecipeReader, node: YamlNode | None) -> str | None:
    if node is None:
        return None
    schema = node.typed()
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        at = node.descend(error.absolute_path).at
        reader.problems.add(at, f"this is no JSON Schema: {shorten(error.message, 200)}")
    for part in node.walk():
        for key in ("$ref", "$dynamicRef"):
            if (ref := part.get(key)) and ref.is_scalar and not ref.text.startswith("#"):
                message = f"{key} cannot reach outside the schema"
                reader.problems.add(ref.at, message, "copy that part under $defs")
    return json.dumps(schema, ensure_ascii=False)
