"""The YAML parser's complaints, retold as the mistake that usually causes them."""

import re
from dataclasses import replace

from runner.base.errors import Position
from runner.language.diagnostics import Diagnostic
from runner.language.source import Source

_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'""")
_NO_BREAK_AFTER_KEY = re.compile(r"^[ -]*\w+:\xa0", re.MULTILINE)
# A phrase of the parser's, and what to do about it.
_ADVICE = {
    "mapping values are not allowed": (
        'line this key up with its neighbours; or, if the ": " is part of a text, quote the text'
    ),
    "escape": "in double quotes \\ starts an escape; use single quotes for patterns and paths",
    "quoted scalar": "close the quote",
    "flow mapping": "close the {, and quote any text inside it that holds , [ ] { } or : ",
    "flow sequence": "close the [, and quote any text inside it that holds , [ ] { } or : ",
    "found '<scalar>'": "check the indentation; quotes go round the whole of a value",
    "expected <block end>": "check the indentation: the keys of a step, and all dashes, line up",
    "simple key": "a key needs a colon and then a space",
    "cannot start any token": "put the text in quotes",
}


def unquoted_template(at: Position) -> Diagnostic:
    written = re.match(r"\{\{.{0,80}?\}\}", at.text[at.column - 1 : at.column + 90])
    example = written[0] if written else "{{ … }}"
    quote = "'" if '"' in example else '"'
    return Diagnostic(
        "a template needs quotes here, or YAML reads its braces as a mapping",
        at,
        (f"quote the whole value, as in {quote}{example}{quote}",),
    )


def no_break_indent(at: Position) -> Diagnostic | None:
    if not re.match("[ -]*\xa0", at.text):
        return None
    advice = "they come with text pasted from a web page; replace them with plain spaces"
    return Diagnostic("this line is indented with no-break spaces", at, (advice,))


def explain(error: Exception, source: Source, last_index: int) -> Diagnostic:
    if isinstance(index := getattr(error, "position", None), int):
        code = ord(source.text[index])
        message = f"the control character U+{code:04X} cannot be in a YAML file"
        return Diagnostic(message, source.position(index), ("remove it",))
    said = str(getattr(error, "problem", None) or error)
    context = str(getattr(error, "context", None) or "")
    mark = getattr(error, "problem_mark", None)
    at = source.position(mark.index if mark else last_index)
    if "\\t" in said or re.match(r"[ -]*\t", at.text):
        at = replace(at, column=max(at.text.find("\t"), 0) + 1)
        return Diagnostic("YAML does not allow tabs here", at, ("indent with spaces, not tabs",))
    if pasted := no_break_indent(at):
        return pasted
    if at.text.startswith("```"):
        return Diagnostic("this is a Markdown fence, not YAML", at, ("remove the ``` lines",))
    if spaced := _NO_BREAK_AFTER_KEY.search(source.text):
        advice = "replace it with a plain space"
        at = source.position(spaced.end() - 1)
        return Diagnostic("a no-break space follows this colon", at, (advice,))
    opened = getattr(error, "context_mark", None)
    if opened and ("quoted scalar" in context or "simple key" in context) and "escape" not in said:
        at = source.position(opened.index)
    unquoted = _QUOTED.sub(lambda found: " " * len(found[0]), at.text[:2000])
    column = unquoted.find("{{")
    read_as_mapping = "flow" in context or re.search(r"[:-] +$", unquoted[:column])
    if 0 <= column <= at.column and read_as_mapping and "quoted" not in context:
        return unquoted_template(replace(at, column=column + 1))
    hints = [advice for phrase, advice in _ADVICE.items() if phrase in f"{said} {context}"][:1]
    if opened and "flow" in context and (line := source.position(opened.index).line) != at.line:
        hints.append(f"it opens on line {line}")
    return Diagnostic(f"this is not valid YAML: {said}", at, tuple(hints))
