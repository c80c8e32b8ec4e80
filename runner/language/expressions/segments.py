"""Rendering a template in pieces, to tell what its author wrote from what came from data."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jinja2 import Template, nodes

from runner.language.expressions import syntax
from runner.language.expressions.sandbox import SANDBOX
from runner.language.expressions.values import joined

# Stands around each expression's output. No data can hold it, since nobody can know it.
_MARK = f"\0{os.urandom(8).hex()}\0"


def pieces_of(source: str, variables: Any) -> list[str]:
    """The author's text and an expression's output in turn. The template must render."""
    template = _marked(source)
    text = joined(template.root_render_func(template.new_context(variables, shared=True)))
    return text.split(_MARK)


def quoted_text(source: str) -> str:
    """All the quoted strings in a template's expressions, such as the separator of a `join`."""
    tree, _, _ = syntax.parse(source)
    outputs = tree.find_all(nodes.Output)
    # Those that `pieces_of` counts as the author's are no longer inside an expression.
    parts = [part for output in outputs for child in output.nodes for part in _with_marks(child)]
    constants = (node.value for part in parts for node in part.find_all(nodes.Const))
    return "".join(value for value in constants if isinstance(value, str))


@lru_cache(maxsize=256)
def _marked(source: str) -> Template:
    tree, _, _ = syntax.parse(source)
    for output in tree.find_all(nodes.Output):
        output.nodes = [part for child in output.nodes for part in _with_marks(child)]
    tree.set_lineno(1).set_environment(SANDBOX)
    return SANDBOX.from_string(tree)


def _with_marks(node: nodes.Expr) -> Iterator[nodes.Expr]:
    """A quoted string that is joined on with `~` or `+` is the author's too."""
    match node:
        case nodes.TemplateData():
            yield node
        case nodes.Const(value=str(text)):
            yield nodes.TemplateData(text)
        case nodes.Filter(name="_concat", node=nodes.Expr() as first):
            for part in (first, *node.args):
                yield from _with_marks(part)
        case nodes.Add() if _is_text(node):
            yield from _with_marks(node.left)
            yield from _with_marks(node.right)
        case _:
            yield from (nodes.TemplateData(_MARK), node, nodes.TemplateData(_MARK))


def _is_text(node: nodes.Expr) -> bool:
    if isinstance(node, nodes.Add):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, nodes.Const) and isinstance(node.value, str)
