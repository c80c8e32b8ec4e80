"""What a row of totals is called. The list only adds evidence: a sum is also known without it."""

import re

from runner.data.date_words import without_accents

_WORDS = (
    "totals?|sum|subtotal|sub-total|balance|amount due|carried forward"  # English
    "|[a-z]*summe|gesamt[a-z]*|insgesamt|übertrag|saldo"  # German
    "|totale|totali|subtotale|totaux|sous-total|somme|suma|soma|totales|totais"  # Romance
    "|[a-z]*totaal|[a-z]*summa|totalt|i alt|samtals|yhteensä|kokku|kopā|iš viso"  # North
    "|razem|ogółem|łącznie|celkem|součet|spolu|celkom|összesen|ukupno|skupaj|toplam"  # Central
    "|итого|итог|всего|сумма|разом|всього|усього|общо|укупно|σύνολο"  # Cyrillic and Greek
    '|المجموع|الإجمالي|مجموع|إجمالي|جمع|סה"כ|סה״כ|סך הכל|कुल|योग|jumlah|tổng cộng|tổng|jumla'
)
# These scripts put no space between words.
_UNSPACED = "合計|小計|総計|總計|合计|小计|总计|합계|소계|총계|รวม"
_BEFORE, _AFTER = "grand|sub|net|gross|gran|genel|ara", "due|amount|général|general|geral|ttc|ht"
_LABEL = without_accents(f"(?:(?:{_BEFORE}) )?(?:{_WORDS}|{_UNSPACED})(?: (?:{_AFTER}))?")
_ALONE = re.compile(rf"\W*{_LABEL}\W*")
_ANYWHERE = re.compile(rf"(?<!\w)(?:{without_accents(_WORDS)})(?!\w)|{without_accents(_UNSPACED)}")


def mentions_total(text: str) -> bool:
    """True of `Total for March`, and also of `Total Energies`."""
    return bool(_ANYWHERE.search(without_accents(text)))


def says_only_total(text: str) -> bool:
    return bool(_ALONE.fullmatch(without_accents(text)))
