"""The words that mark an action as one that may not be undone."""

import re
import unicodedata
from functools import lru_cache

from runner.base import settings

_USUAL = ("delete", "remove", "pay", "purchase", "send", "transfer", "publish", "deploy")


def irreversible_word(text: str) -> str | None:
    """RECIPE_IRREVERSIBLE adds words and phrases, with commas between; `-send` takes one away."""
    found = _pattern(settings.variable("RECIPE_IRREVERSIBLE")).search(_plain(text))
    return found[0] if found else None


@lru_cache(maxsize=4)
def _pattern(setting: str) -> re.Pattern[str]:
    entries = [entry for part in setting.split(",") if (entry := _plain(part))]
    dropped = {entry[1:].strip() for entry in entries if entry.startswith("-")}
    words = {*_USUAL, *(entry for entry in entries if not entry.startswith("-"))} - dropped
    return re.compile("|".join(map(_whole, sorted(words))) or "(?!)")


def _whole(word: str) -> str:
    # Chinese and Japanese put no spaces between words.
    if unicodedata.east_asian_width(word[0]) == "W":
        return re.escape(word)
    return rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"


def _plain(text: str) -> str:
    """As a person reads it: without case, fancy letters, soft hyphens or zero-width marks."""
    letters = unicodedata.normalize("NFKC", text).casefold()
    return " ".join("".join(c for c in letters if unicodedata.category(c) != "Cf").split())
