"""When two keys are one, and when they are twins: so alike that a person must say.

The ledger stores both forms, so a change to either needs a migration.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from runner.base.text import without_invisible

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
# In "pay-{{ ref }}-eur", a space at either end of the cell lands beside a punctuation mark.
_SPACED_MARK = re.compile(r" ?([!-/:-@\[-`{-~]) ?")
_SPACE_OUTSIDE_DIGITS = re.compile(r"(?<![0-9]) | (?![0-9])")
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_SECRET = re.compile(r"secret-[0-9a-f]{24}")
# The folded form of a secret key from format 1, whose text nobody knows any more.
UNKNOWN_FORM = "Unknown"


@dataclass(frozen=True, slots=True)
class OnceKey:
    # As the recipe gave it, in a form that is safe to show and to store.
    name: str
    # The same for keys that differ invisibly.
    plain: str
    # The same for twins.
    folded: str
    # The plain forms of the keys around it, which are other work however alike they look.
    inside: tuple[str, ...] = ()
    # Its recipe joins two numbers with a point, as in "{{ order }}.{{ line }}", so 1.10 is not 1.1.
    joins_numbers: bool = False

    @classmethod
    def of(cls, text: str) -> "OnceKey":
        plain = _plain(text)
        return cls(_escaped(text), storable(plain), storable(_folded(plain)))

    @classmethod
    def secret(cls, text: str) -> "OnceKey":
        """The ledger must tell such keys apart without holding the secret."""
        key = cls.of(text)
        return cls(_hashed(key.name), _hashed(key.plain), _hashed(key.folded))

    @classmethod
    def stored_as(cls, name: str) -> "OnceKey":
        """The key of which only the name is known, as in a ledger of format 1."""
        if _SECRET.fullmatch(name):
            return cls(name, name, UNKNOWN_FORM)
        key = cls.of(_unescaped(name))
        return cls(name, key.plain, key.folded)

    def is_known_apart(self, plain: str) -> bool:
        """Whether the recipe itself shows that a key with the same folded form is no twin."""
        differs_in_numbers = _NUMBER.findall(plain) != _NUMBER.findall(self.plain)
        return plain in self.inside or (self.joins_numbers and differs_in_numbers)


def likely_secret_names(text: str) -> Iterator[str]:
    """Format 1 hashed a secret key as it stood, so its usual spellings are tried one by one."""
    clean = tidy(text)
    spellings = [clean, unicodedata.normalize("NFD", clean), clean.replace(" ", "\xa0")]
    spellings += [clean + end for end in " \xa0\u200b\t\n"]
    return (_hashed(_escaped(spelling)) for spelling in spellings)


def tidy(text: str) -> str:
    """One Unicode form, nothing invisible, and single spaces between words only."""
    visible = _CONTROLS.sub("", without_invisible(text))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def storable(text: str) -> str:
    """A page's text or a path may hold a NUL or half a character, which databases refuse."""
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()


def _plain(text: str) -> str:
    return _SPACED_MARK.sub(r"\1", tidy(text))


def _folded(plain: str) -> str:
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", plain).casefold())
    return _SPACE_OUTSIDE_DIGITS.sub("", _NUMBER.sub(_without_idle_zeros, text))


def _without_idle_zeros(number: re.Match[str]) -> str:
    """Spreadsheets add and drop these. They leave 1.2.10 alone, and the zeros of A007."""
    whole, *fractions = re.split("[.,]", number[0])
    if len(fractions) > 1:
        return number[0]
    if not number.string[: number.start()][-1:].isalpha():
        whole = whole.lstrip("0") or "0"
    fraction = "".join(fractions).rstrip("0")
    return f"{whole}.{fraction}" if fraction else whole


def _escaped(text: str) -> str:
    return text if text.isprintable() else text.encode("unicode_escape").decode()


def _unescaped(name: str) -> str:
    """A backslash may also be the key's own, and then escaping does not lead back to the name."""
    if not re.fullmatch(r"([ -\[\]-~]|\\[\\tnrxuU])*", name):
        return name
    try:
        text = name.encode().decode("unicode_escape")
    except UnicodeError:
        return name
    return text if _escaped(text) == name else name


@lru_cache(maxsize=32)
def _hashed(text: str) -> str:
    digest = hashlib.scrypt(text.encode(), salt=b"recipe once key", n=2**14, r=8, p=1)
    return f"secret-{digest.hex()[:24]}"
