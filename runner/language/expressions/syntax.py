"""Parsing a template: refuse what cannot work, and route the rest through the sandbox."""

import re
from collections.abc import Iterable
from typing import Any

from jinja2 import TemplateSyntaxError, meta, nodes
from jinja2.lexer import get_lexer
from jinja2.visitor import NodeTransformer

from runner.base.errors import Failed
from runner.language.diagnostics import advise, regex_fault
from runner.language.expressions.filters import FILTERS
from runner.language.expressions.sandbox import SANDBOX

_STATEMENTS = (nodes.Output, nodes.If, nodes.For, nodes.Assign)
_FILTER_HINTS = {"bool": "compare instead: answer == 'yes'", "split": "write .split(',')"}


def parse(source: str) -> tuple[nodes.Template, frozenset[str], list[Failed]]:
    """The tree, the variables that it reads, and its faults. Raises Failed if there is no tree."""
    rewriter = _Rewriter()
    try:
        tree = rewriter.visit(SANDBOX.parse(source))
        if all(isinstance(part, nodes.Output) for part in tree.body):
            names = {name.name for name in tree.find_all(nodes.Name)}
        else:
            tree.set_environment(SANDBOX)
            names = set() if rewriter.faults else meta.find_undeclared_variables(tree)
    except TemplateSyntaxError as error:
        raise _syntax_error(source, error.message or "") from error
    except RecursionError as cause:
        raise Failed("the template is nested too deeply") from cause
    except ValueError as cause:
        raise Failed("a number in the template is too long") from cause
    return tree, frozenset(names), rewriter.faults


def expressions(source: str) -> list[str]:
    """Each `{{ }}`. With `{% %}` they may not stand alone, and the whole counts as one."""
    found: list[str] = []
    inside = False
    for _, kind, text in get_lexer(SANDBOX).tokeniter(source, None):
        if kind == "block_begin":
            return [source]
        if kind == "variable_begin":
            found.append("{{")
        elif kind == "variable_end":
            found[-1] += "}}"
        elif inside:
            found[-1] += text
        inside = kind == "variable_begin" or (inside and kind != "variable_end")
    return found


def _syntax_error(source: str, message: str) -> Failed:
    message = message.replace("'end of print statement'", "'}}'").rstrip(".")
    if "end of template" in message:
        hint = "close it; for the braces themselves, write {{ '{{' }}"
    elif "&&" in source or "||" in source or re.search(r"!(?!=)", source):
        hint = "write and, or, not"
    elif "got '='" in message:
        hint = "compare with =="
    else:
        hint = "quote text inside {{ }}, and write a name with spaces as row['Unit price']"
    return Failed(f"the template cannot be read: {message}", hint)


def _through(name: str, value: nodes.Node, *args: nodes.Node, kwargs: Iterable[Any] = ()) -> Any:
    return nodes.Filter(value, name, list(args), list(kwargs), None, None, lineno=value.lineno)


class _Rewriter(NodeTransformer):
    def __init__(self) -> None:
        self.faults: list[Failed] = []

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Call):
            return self._call(node)
        self._check(node)
        self.generic_visit(node)
        match node:
            case nodes.Compare():
                chain = [part for op in node.ops for part in (nodes.Const(op.op), op.expr)]
                return _through("_compare", node.expr, *chain)
            case nodes.Concat():
                return _through("_concat", *node.nodes)
            case nodes.Mul() if _is_literal(node.left):
                return _through("_repeat", node.left, node.right)
            case nodes.Mul() if _is_literal(node.right):
                return _through("_repeat", node.right, node.left)
            case nodes.List() | nodes.Dict() | nodes.Tuple(ctx="load"):
                return _through("_bounded", node)
            case nodes.Getitem(arg=nodes.Slice() as cut):
                bounds = (bound or nodes.Const(None) for bound in (cut.start, cut.stop, cut.step))
                return _through("_slice", node.node, *bounds)
            case nodes.CondExpr(expr2=None):
                node.expr2 = nodes.Const("")
            case nodes.For():
                node.iter = _through("_rounds", node.iter)
        return node

    def _call(self, call: nodes.Call) -> Any:
        args = [self.visit(arg) for arg in call.args]
        kwargs = [self.visit(keyword) for keyword in call.kwargs]
        match call.node:
            case _ if call.dyn_args or call.dyn_kwargs:
                self._refuse("a call cannot take * or ** arguments")
            case nodes.Getattr(node=owner, attr=name):
                method = nodes.Const(name)
                return _through("_method", self.visit(owner), method, *args, kwargs=kwargs)
            case nodes.Name(name="range") if args:
                return _through("_range", *args)
            case nodes.Name(name=name):
                name = {"len": "length", "str": "string"}.get(name, name)
                hint = f"write value | {name}" if name in FILTERS else "the only one is range(n)"
                self._refuse(f'there is no function "{call.node.name}"', hint)
            case _:
                self._refuse("only a method, such as text.split(), or range(n) can be called")
        return nodes.Const("")

    def _check(self, node: nodes.Node) -> None:
        match node:
            case nodes.For(recursive=True) | nodes.NSRef():
                self._refuse("a template cannot recurse or use a namespace")
            case nodes.Stmt() if not isinstance(node, _STATEMENTS):
                self._refuse("of the {% %} statements, a template may use only if, for and set")
            case nodes.Filter(name="extract", args=[nodes.Const(value=str(pattern)), *_]):
                if fault := regex_fault(pattern):
                    self._refuse(fault)
            case nodes.Filter(name="map", args=[nodes.Const(value=str(name)), *_]):
                self._check_filter(name)
            case nodes.Filter(name=name) if name != "_decimal":
                self._check_filter(name)
            case nodes.Test(name=name) if name not in SANDBOX.tests:
                self._refuse(f'there is no test "{name}"', advise(name, SANDBOX.tests, "the tests"))
            case nodes.Name(name="self"):
                self._refuse('there is no variable "self"')

    def _check_filter(self, name: str) -> None:
        if name not in FILTERS:
            hint = _FILTER_HINTS.get(name) or advise(name, sorted(FILTERS), "the filters")
            self._refuse(f'there is no filter "{name}"', hint)

    def _refuse(self, message: str, *hints: str) -> None:
        self.faults.append(Failed(message, *hints))


def _is_literal(node: nodes.Node) -> bool:
    if isinstance(node, nodes.Const):
        return isinstance(node.value, str)
    return isinstance(node, nodes.Filter) and node.name == "_bounded"
