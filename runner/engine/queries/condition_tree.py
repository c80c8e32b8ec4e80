"""Taking a condition apart."""

from collections.abc import Iterator

from runner.language.plan import (
    AllOf,
    AnyOf,
    Condition,
    ElementCondition,
    ExpressionCondition,
    FileCondition,
    Value,
    WindowCondition,
)


def leaves(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            yield from leaves(part)
    else:
        yield condition


def required_leaves(condition: Condition) -> Iterator[Condition]:
    """The leaves without which it cannot hold."""
    if isinstance(condition, AllOf):
        for part in condition.parts:
            yield from required_leaves(part)
    elif not isinstance(condition, AnyOf):
        yield condition


def written_values(condition: Condition) -> tuple[Value, ...]:
    """Everything in a condition that is rendered."""
    values: list[Value] = []
    for leaf in leaves(condition):
        match leaf:
            case ElementCondition():
                values += [leaf.target.data, leaf.count, leaf.states, leaf.value]
                if leaf.golden:
                    values += [leaf.golden.name, *(mask.data for mask in leaf.golden.mask)]
            case WindowCondition():
                values += [leaf.url, leaf.title]
            case FileCondition():
                values += [leaf.file, leaf.text]
            case ExpressionCondition():
                values.append(leaf.expression)
    return tuple(values)
