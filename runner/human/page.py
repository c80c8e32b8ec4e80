"""The page on which a question is asked, and the form that comes back from it."""

from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from html import escape
from pathlib import Path

from runner.human.questions import NO, YES, Question

# Inline, since the run may have ended by the time that the page would ask for them.
_STYLE, _SCRIPT = (
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("page.css", "page.js")
)
_KINDS = {
    "approval": "Approval needed",
    "choice": "Choose one",
    "text": "Your answer is needed",
    "takeover": "The screen is yours",
}
_BUTTONS = {"approval": ("Yes, go on", "No"), "takeover": ("Done, hand it back", "End the run")}


def content_policy() -> str:
    style, script = (
        b64encode(sha256(part.encode()).digest()).decode() for part in (_STYLE, _SCRIPT)
    )
    return (
        f"default-src 'self'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "form-action 'self'; frame-ancestors 'none'"
    )


def asking(question: Question, asking_id: str, *, pictured: bool) -> bytes:
    picture = f"""<figure><a href="{asking_id}.png"><img src="{asking_id}.png"
        alt="The application's screen"></a><figcaption>The screen when the question was asked.
        Passwords and secrets are blanked.</figcaption></figure>"""
    form = f"""<form method="post" action="./" autocomplete="off">
        <input type="hidden" name="question" value="{asking_id}">{_controls(question)}</form>"""
    card = f'<p class="kind">{_KINDS[question.kind]}</p><h1>{escape(question.text)}</h1>{form}'
    return _page(_KINDS[question.kind], card, picture if pictured else "", asking_id)


def notice(heading: str, detail: str = "") -> bytes:
    waiting = '<span id="waiting">The next question, if there is one, will appear here.</span>'
    return _page(heading, f'<h1>{heading}</h1><p class="detail">{detail} {waiting}</p>')


def answer_in(form: Mapping[str, str], question: Question) -> str | None:
    """A choice travels as its number, since a form changes the line ends in a text."""
    if question.choices:
        numbered = {str(number): choice for number, choice in enumerate(question.choices, 1)}
        return numbered.get(form.get("choice", ""))
    return question.understand(form["answer"]) if "answer" in form else None


def _controls(question: Question) -> str:
    if question.kind in _BUTTONS:
        yes, no = _BUTTONS[question.kind]
        return (
            f'<button class="main" name="answer" value="{YES}">{yes}</button>'
            f'<button name="answer" value="{NO}">{no}</button>'
        )
    if question.choices:
        return "".join(
            f'<button name="choice" value="{number}">{escape(choice)}</button>'
            for number, choice in enumerate(question.choices, 1)
        )
    kind = "password" if question.secret else "text"
    return (
        f'<input type="{kind}" name="answer" aria-label="Answer" autofocus>'
        '<button class="main">Answer</button>'
    )


def _page(title: str, card: str, below: str = "", asking_id: str = "") -> bytes:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Recipe Runner</title>
<style>{_STYLE}</style></head>
<body data-question="{asking_id}"><header>Recipe Runner</header>
<main><section>{card}</section>{below}</main><script>{_SCRIPT}</script></body></html>
""".encode(errors="replace")
