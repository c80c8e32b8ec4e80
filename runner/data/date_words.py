"""The names of months and weekdays, from Babel."""

import re
import unicodedata
from functools import cache

# A group is loaded only if those before it do not know the word. So "mar" is March, although it
# also begins the Finnish for November.
_LANGUAGES = (
    "en",
    "de de_AT fr es nl",
    "it pt ca ro da nb sv fi is et lv lt pl cs sk sl hr hu tr el ru uk bg id",
)
# In common use, but not in Babel's data.
_OTHER_MONTHS = {"mrz": 3}


def months_named(word: str) -> set[int]:
    """Any beginning of three letters or more will do. Languages may disagree about a word."""
    if word in _OTHER_MONTHS:
        return {_OTHER_MONTHS[word]}
    return _numbers(word, "months") if len(word) >= 3 else set()


def is_weekday(word: str) -> bool:
    return word.isalpha() and len(word) >= 2 and bool(_numbers(word, "days"))


def without_accents(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in letters if not unicodedata.combining(char))


def _numbers(word: str, kind: str) -> set[int]:
    for languages in _LANGUAGES:
        if found := {number for name, number in _names(languages, kind) if name.startswith(word)}:
            return found
    return set()


@cache
def _names(languages: str, kind: str) -> set[tuple[str, int]]:
    from babel import Locale

    return {
        (word, number)
        for language in languages.split()
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in getattr(Locale.parse(language), kind)[context][width].items()
        for word in re.findall(r"\w+", without_accents(name))
    }
