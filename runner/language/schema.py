"""Validation against schemas/recipe.schema.json."""

import json
from collections.abc import Iterator
from functools import cache, reduce
from operator import getitem
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from runner.base.bundled import bundled


@cache
def recipe_schema() -> Any:
    return json.loads((bundled("schemas") / "recipe.schema.json").read_bytes())


def step_kinds() -> list[str]:
    """The keys that start a step. Of several in one step, the earliest here decides."""
    return list(recipe_schema()["$defs"]["unknownStep"]["properties"])


def schema_errors(data: object) -> list[ValidationError]:
    return list(_validator().iter_errors(data))


@cache
def _validator() -> Any:
    """The standard validator, with short cuts through the keywords that take most of its time."""
    quicker = {"$ref": _ref, "if": _if, "not": _not}
    extend: Any = validators.extend
    schema = {key: part for key, part in recipe_schema().items() if key != "$schema"}
    return extend(Draft202012Validator, quicker)(schema)


@cache
def _resolved(pointer: str) -> Any:
    return reduce(getitem, pointer.split("/")[1:], recipe_schema())


def _ref(validator: Any, pointer: str, instance: object, _: Any) -> Any:
    return validator.descend(instance, _resolved(pointer))


def _if(validator: Any, _: Any, instance: object, schema: Any) -> Any:
    while "if" in schema:
        schema = schema.get("then" if _holds(validator, schema["if"], instance) else "else", {})
    return validator.descend(instance, schema)


def _not(validator: Any, test: Any, instance: object, _: Any) -> Iterator[ValidationError]:
    if _holds(validator, test, instance):
        yield ValidationError("has the wrong shape")


def _holds(validator: Any, test: Any, instance: Any) -> bool:
    if test.keys() == {"type", "required"} and test["type"] == "object":
        return isinstance(instance, dict) and all(key in instance for key in test["required"])
    if test.keys() == {"type"}:
        types = [test["type"]] if isinstance(test["type"], str) else test["type"]
        return any(validator.is_type(instance, name) for name in types)
    return next(validator.descend(instance, test), None) is None
