"""What a row of totals is called. The list only adds evidence: a sum is also known without it."""

import re
import unicodedata

_WORDS = (
    "totals?|sum|subtotal|sub-total|balance|amount due|carried forward"  # English
    "|(?:gesamt|zwischen|end)?summe|gesamt(?:betrag)?|insgesamt|übertrag|saldo"  # German
    "|totale|totali|subtotale|totaux|sous-total|somme|suma|soma|totales|totais"  # Romance
    "|(?:sub|eind)?totaal|summa|delsumma|totalt|i alt|samtals|yhteensä|kokku|kopā|iš viso"  # North
    "|razem|ogółem|łącznie|celkem|součet|spolu|celkom|összesen|ukupno|skupaj|toplam"  # Central
    "|итого|итог|всего|сумма|разом|всього|усього|общо|укупно|σύνολο"  # Cyrillic and Greek
    '|المجموع|الإجمالي|مجموع|إجمالي|جمع|סה"כ|סה״כ|סך הכל|कुल|योग|jumlah|tổng cộng|tổng|jumla'
)
# These scripts put no space between words.
_UNSPACED = "合計|小計|総計|總計|合计|小计|总计|합계|소계|총계|รวม"
_BEFORE, _AFTER = "grand|sub|net|gross|gran|genel|ara", "due|amount|général|general|geral|ttc|ht"
_ANYWHERE = re.compile(rf"(?<!\w)(?:{_WORDS})(?!\w)|{_UNSPACED}")
_ALONE = re.compile(rf"\W*(?:(?:{_BEFORE}) )?(?:{_WORDS}|{_UNSPACED})(?: (?:{_AFTER}))?\W*")


def mentions_total(text: str) -> bool:
    """True of `Total for March`, and also of `Total Energies`."""
    return bool(_ANYWHERE.search(_plain(text)))


def says_only_total(text: str) -> bool:
    return bool(_ALONE.fullmatch(_plain(text)))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
