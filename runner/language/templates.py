"""Templates: finding them in text, and giving them their values.

Most hold nothing but `{{ name }}` or `{{ row.column }}`, and those never load Jinja2.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from runner.base.errors import Failed, Position
from runner.language.diagnostics import advise
from runner.language.expressions.values import NULL_HINT, joined, missing_key, show, to_text
from runner.language.plan import Template, Text, Value

__all__ = [
    "KEYWORDS",
    "Segment",
    "decide",
    "expressions_in",
    "is_lone",
    "parse",
    "parse_leniently",
    "render",
    "render_segments",
    "render_text",
    "render_texts",
    "templates_in",
    "to_text",
    "without_strings",
]

Variables = Mapping[str, object]
# Words that Jinja2 never reads as a variable.
KEYWORDS = frozenset(("true", "false", "none", "True", "False", "None", "self")) | frozenset(
    ("and", "or", "not", "in", "is", "if", "else")
)
_PATH = re.compile(r"\{\{ *([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*) *\}\}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    # It came out of an expression. Otherwise the recipe's author wrote it.
    from_data: bool


def parse(text: str, at: Position) -> Text:
    parsed, faults = parse_leniently(text, at)
    if faults:
        raise faults[0]
    return parsed


def parse_leniently(text: str, at: Position) -> tuple[Text, list[Failed]]:
    """The template, as far as it can be read, and all that is wrong with it."""
    if not _has_syntax(text):
        return text, []
    if pieces := _simple(text):
        return Template(text, at, frozenset(path.split(".")[0] for path in pieces[1::2])), []
    from runner.language.expressions import syntax

    try:
        _, names, faults = syntax.parse(text)
    except Failed as fault:
        names, faults = frozenset(), [fault]
    for error in faults:
        error.at = at
    return Template(text, at, names), faults


def render(value: Value, variables: Variables) -> object:
    """Render at any depth. A lone `{{ }}` keeps its type."""
    return _map(value, lambda template: _evaluate(template, variables))


def render_texts(value: Value, variables: Variables) -> object:
    """Render at any depth, each template to text."""
    return _map(value, lambda template: render_text(template, variables))


def render_text(value: Value, variables: Variables) -> str:
    result = render(value, variables)
    if not isinstance(value, Template):
        return to_text(result)
    try:
        return _as_text(result, value.source)
    except Failed as error:
        error.at = value.at
        raise


def render_segments(value: Value, variables: Variables) -> list[Segment]:
    """The text of `render_text`, split by where each part came from."""
    text = render_text(value, variables)
    if not isinstance(value, Template):
        return [Segment(text, from_data=False)]
    if simple := _simple(value.source):
        pieces = [to_text(_look_up(p, variables)) if n % 2 else p for n, p in enumerate(simple)]
    else:
        from runner.language.expressions.segments import pieces_of

        pieces = pieces_of(value.source, variables)
    return [Segment(piece, from_data=bool(n % 2)) for n, piece in enumerate(pieces) if piece]


def decide(template: Template, variables: Variables) -> bool:
    result = _evaluate(template, variables)
    if not isinstance(result, bool):
        raise Failed(
            f"the expression must give true or false, not {show(result)}",
            NULL_HINT if result is None else "compare it, as in answer == 'yes' or rows != []",
            at=template.at,
        )
    return result


def templates_in(value: Value) -> Iterator[Template]:
    if isinstance(value, Template):
        yield value
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from templates_in(item)


def expressions_in(template: Template) -> list[Template]:
    """Each `{{ }}` as a template of its own. One with `{% %}` in it stays whole."""
    if _simple(template.source):
        sources = [found[0] for found in _PATH.finditer(template.source)]
    else:
        from runner.language.expressions import syntax

        sources = syntax.expressions(template.source)
    return list(templates_in(tuple(parse(source, template.at) for source in sources)))


def is_lone(template: Template) -> bool:
    """Whether it is one `{{ }}` and nothing else, so that it can give more than text."""
    source = template.source
    return source[:2] == "{{" and source[-2:] == "}}" and len(expressions_in(template)) == 1


def without_strings(expression: str) -> str:
    return re.sub(r"'[^']*'|\"[^\"]*\"", "", expression)


def _has_syntax(text: str) -> bool:
    return "{{" in text or "{%" in text


@lru_cache(maxsize=4096)
def _simple(source: str) -> tuple[str, ...] | None:
    """Literal text and dotted names in turn, if the template holds nothing else."""
    pieces = _PATH.split(source)
    if any(_has_syntax(text + "{") for text in pieces[:-1:2]) or _has_syntax(pieces[-1]):
        return None
    return None if any(path.split(".")[0] in KEYWORDS for path in pieces[1::2]) else tuple(pieces)


def _map(value: Value, convert: Callable[[Template], object]) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, Template):
        return convert(value)
    if isinstance(value, tuple):
        return [_map(item, convert) for item in value]
    if isinstance(value, Mapping):
        return {key: _map(item, convert) for key, item in value.items()}
    return value


def _evaluate(template: Template, variables: Variables) -> object:
    try:
        match _simple(template.source):
            case None:
                return _through_jinja(template.source, variables)
            case ("", path, ""):
                return _look_up(path, variables)
            case pieces:
                return joined(
                    _as_text(_look_up(piece, variables), f"{{{{ {piece} }}}}") if odd % 2 else piece
                    for odd, piece in enumerate(pieces)
                )
    except Failed as error:
        error.at = template.at
        error.hints = list(filter(None, error.hints))
        raise


def _look_up(path: str, variables: Variables) -> object:
    name, *keys = path.split(".")
    if name not in variables:
        raise Failed(f'there is no variable "{name}"', advise(name, variables, "the variables"))
    value = variables[name]
    for key in keys:
        if not isinstance(value, Mapping):
            return _through_jinja(f"{{{{ {path} }}}}", variables)
        if key not in value:
            raise missing_key(value, key)
        value = value[key]
    return value


def _through_jinja(source: str, variables: Variables) -> object:
    from runner.language.expressions.evaluation import evaluate

    return evaluate(source, variables)


def _as_text(value: object, source: str) -> str:
    if value is None:
        raise Failed(f"{source} is null, and null cannot be used as text", NULL_HINT)
    return to_text(value)
