"""Running a template through Jinja2. Each is compiled once, when it is first needed."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from jinja2 import TemplateError, nodes

from runner.base.errors import Failed
from runner.language.expressions import syntax
from runner.language.expressions.filters import defined
from runner.language.expressions.sandbox import SANDBOX
from runner.language.expressions.values import exact, joined, kind_of, show

_RESULT = "_value_"
_MISUSE = (
    *(TemplateError, TypeError, ValueError, ArithmeticError, LookupError, AttributeError),
    *(AssertionError, RecursionError, SyntaxError, MemoryError),
)


def evaluate(source: str, variables: Mapping[str, object]) -> object:
    try:
        return _compiled(source)(variables)
    except _MISUSE as error:
        reason = f"there is no {error}" if isinstance(error, KeyError) else str(error)
        raise Failed(f"the template cannot be worked out: {reason}") from error


@lru_cache(maxsize=4096)
def _compiled(source: str) -> Callable[[Any], object]:
    tree, _, faults = syntax.parse(source)
    if faults:
        raise faults[0]
    lone = _lone_expression(tree)
    if lone:
        tree = nodes.Template([nodes.Assign(nodes.Name(_RESULT, "store"), lone)])
    tree.set_lineno(1).set_environment(SANDBOX)
    template = SANDBOX.from_string(tree)

    def run(variables: Any) -> object:
        context = template.new_context(variables, shared=True)
        text = joined(template.root_render_func(context))
        return _as_data(context.vars[_RESULT] if lone else text)

    return run


def _lone_expression(tree: nodes.Template) -> nodes.Expr | None:
    match tree.body:
        case [nodes.Output(nodes=[only])] if not isinstance(only, nodes.TemplateData):
            return only
    return None


def _as_data(value: Any) -> object:
    match kind_of(defined(value)):
        case "list":
            return [_as_data(item) for item in value]
        case "mapping":
            return {key: _as_data(item) for key, item in value.items()}
        case "number":
            return value if isinstance(value, int | Decimal) else exact(value)
        case "text" | "null" | "boolean" | "date":
            return value
    raise Failed(f"the template gives {show(value)}, which is no value")
