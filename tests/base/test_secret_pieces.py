"""A secret that was cut short or garbled on its way back is still hidden."""

import base64
import quopri
import unicodedata
from urllib.parse import quote

import pytest

from runner.base.secrets import Secrets

SECRET = "Zq7xK-m9pässwörd41 €x"


def knowing(secret):
    secrets = Secrets()
    secrets.add(secret)
    return secrets


@pytest.mark.parametrize(
    "spelled",
    [
        quote(SECRET, encoding="cp1252"),
        quote(SECRET, encoding="mac-roman"),
        quote(SECRET, encoding="latin-1", errors="xmlcharrefreplace"),
        SECRET.encode().decode("cp1252"),
        SECRET.encode("cp1252").decode(errors="replace"),
        SECRET.encode("ascii", "replace").decode(),
        unicodedata.normalize("NFD", SECRET),
        quopri.encodestring(SECRET.encode()).decode(),
        SECRET.encode().hex().upper(),
    ],
)
def test_a_secret_in_another_encoding_is_hidden(spelled):
    assert knowing(SECRET).redact(f"<{spelled}>") == "<«secret»>"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
def test_a_secret_in_base64_of_another_encoding_is_hidden(encoding):
    spelled = base64.b64encode("Zq7xK-m9päss".encode(encoding)).decode()
    assert knowing("Zq7xK-m9päss").redact(spelled) == "«secret»"


def test_a_secret_that_a_page_lets_wrap_is_hidden():
    assert knowing("Zq7xK-m9").redact("Zq7\u200bxK-\u00adm9") == "«secret»"


@pytest.mark.parametrize("mark", ["…", "...", " [...]"])
@pytest.mark.parametrize("spell", [str, quote])
def test_a_secret_that_is_cut_anywhere_is_hidden(spell, mark):
    secrets, whole = knowing(SECRET), spell(SECRET)
    for length in range(4, len(whole)):
        redacted = secrets.redact(f"key {whole[:length]}{mark}")
        assert "Zq7x" not in redacted, length
        assert secrets.redact(redacted) == redacted


def test_the_end_of_a_secret_and_a_start_with_no_mark_are_hidden():
    secrets = knowing("Zq7xK-m9secret41-long")
    assert secrets.redact("ends in ...et41-long.") == "ends in ...«secret»."
    assert secrets.redact('holds "Zq7xK-m9secret" instead') == 'holds "«secret»" instead'


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("Northwind2026!", "Northwind Paper"),
        ("https://hooks.example/T0/b3x9", "https://hooks.example/help"),
        ("INV-2026-1042-KEY", "INV-2026-1043"),
        ("пароль-очень-длинный-123456", "совсем другой текст " * 50),
    ],
)
def test_ordinary_text_that_starts_like_a_secret_is_left_alone(secret, text):
    assert knowing(secret).redact(text) == text
