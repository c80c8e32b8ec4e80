"""Validating a recipe against its JSON Schema."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import getitem
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from runner.language.schema import build_schema
from runner.language.vocabulary import Vocabulary


class RecipeValidator:
    """The standard validator, with short cuts through the keywords that take most of its time."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self.schema = schema
        extend: Any = validators.extend
        quicker = extend(Draft202012Validator, {"$ref": self._ref, "if": _if, "not": _not})
        self._validator = quicker({key: part for key, part in schema.items() if key != "$schema"})

    def errors(self, data: object) -> list[ValidationError]:
        return list(self._validator.iter_errors(data))

    def _ref(self, validator: Any, pointer: str, instance: object, _: Any) -> Any:
        return validator.descend(instance, reduce(getitem, pointer.split("/")[1:], self.schema))


@cache
def validator_for(vocabulary: Vocabulary) -> RecipeValidator:
    return RecipeValidator(build_schema(vocabulary))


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
