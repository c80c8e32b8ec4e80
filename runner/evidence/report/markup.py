"""HTML in which every string is text, unless it was built here."""

from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import TypeAlias

from runner.base.clock import format_duration
from runner.base.files import write_atomically
from runner.base.text import printable

# No script runs and nothing is fetched, even if some text were to get past `tag`.
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'"
)
_LONGEST = 4000
_VOID = frozenset({"img", "input"})
# For each status: its word, its tone in style.css, and its sign.
_STATUSES = {
    "passed": ("Passed", "good", "✓"),
    "failed": ("Failed", "bad", "✕"),
    "uncertain": ("Uncertain", "doubt", "?"),
    "needs_human": ("Needs a person", "wait", "!"),
    "unavailable": ("Unavailable", "bad", "✕"),
    "invalid": ("Invalid", "bad", "✕"),
    "crashed": ("Crashed", "bad", "✕"),
    "interrupted": ("Interrupted", "doubt", "!"),
    "unfinished": ("Unfinished", "doubt", "…"),
    "skipped": ("Skipped", "quiet", "–"),
    "not_run": ("Not run", "quiet", "○"),
}


class Html(str):
    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(selector: str, *content: Content, **attributes: object) -> Html:
    """`tag("p.note", text)`. The selector is never a user's text. An attribute that is None or
    False is left out."""
    start, end = _ends(selector)
    for key, value in attributes.items():
        if value is not None and value is not False:
            text = _flatten(value if isinstance(value, str) else str(value))
            start += f' {key.replace("_", "-")}="{text}"'
    return Html(f"{start}>{_flatten(content)}{end}")


def word(status: str) -> str:
    return _looks(status)[0]


def tone(status: str) -> str:
    return _looks(status)[1]


@cache
def sign(status: str) -> Html:
    label, shade, character = _looks(status)
    return tag(f"span.sign.{shade}", character, role="img", aria_label=label, title=label)


def duration(seconds: float) -> str:
    if seconds < 120:
        return format_duration(seconds)
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m {rest}s" if minutes < 60 else f"{minutes // 60}h {minutes % 60}m"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def banner(status: str, title: str, byline: Content, figures: dict[str, str]) -> Html:
    return tag(
        f"header.{tone(status)}",
        tag("p.verdict", sign(status), word(status)),
        tag("h1", title),
        tag("p.byline", byline),
        tag(
            "dl.figures",
            (tag("div", tag("dt", name), tag("dd", text)) for name, text in figures.items()),
        ),
    )


def write_page(path: Path, status: str, title: str, *body: Content) -> None:
    page = (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', f'{word(status)}: {title}')}<style>{_style()}</style></head>"
        f"{tag('body', tag('main', body))}</html>\n"
    )
    write_atomically(path, page.encode(errors="backslashreplace"))


def _looks(status: str) -> tuple[str, str, str]:
    return _STATUSES.get(status, (status, "bad", "✕"))


@cache
def _ends(selector: str) -> tuple[str, str]:
    name, *classes = selector.split(".")
    start = f'<{name} class="{" ".join(classes)}"' if classes else f"<{name}"
    return start, "" if name in _VOID else f"</{name}>"


def _flatten(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        if len(content) > _LONGEST:
            content = f"{content[:_LONGEST]}… ({len(content) - _LONGEST:,} more characters)"
        return escape(content if content.isprintable() else printable(content))
    return "".join([_flatten(part) for part in content if part]) if content else ""


@cache
def _style() -> str:
    return Path(__file__).with_name("style.css").read_text(encoding="utf-8")
