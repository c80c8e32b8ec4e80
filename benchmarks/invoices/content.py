"""What an invoice says, drawn from a seed: its captions, its figures and its lines."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

# Each language has captions that contain the ones that are asked for, as "Due date" does "Date".
WORDING = {
    "en": {
        "title": ["INVOICE", "Tax invoice"],
        "number": ["Invoice number", "Invoice No.", "Invoice #", "Number"],
        "date": ["Date", "Invoice date"],
        "total": ["Total", "Total", "Amount due"],
        "customer": ["Customer number"],
        "order": ["Order number"],
        "due": ["Due date", "Date due"],
        "terms": ["Terms"],
        "net": ["Subtotal", "Total net", "Sub Total"],
        "tax": ["Total VAT", "VAT 19%"],
        "to": ["Bill to"],
        "columns": [
            ("Description", "Qty", "Unit price", "Total"),
            ("Service", "Units", "Net rate per unit", "Amount"),
        ],
    },
    "de": {
        "title": ["Rechnung"],
        "number": ["Rechnungsnummer", "Rechnung Nr.", "Nummer"],
        "date": ["Datum", "Rechnungsdatum"],
        "total": ["Gesamt", "Summe", "Rechnungsbetrag"],
        "customer": ["Kundennummer"],
        "order": ["Ihre Nummer"],
        "due": ["Lieferdatum", "Datum fällig"],
        "terms": ["Zahlung"],
        "net": ["Zwischensumme", "Summe netto"],
        "tax": ["MwSt. 19 %", "Gesamt MwSt."],
        "to": ["Empfänger"],
        "columns": [("Bezeichnung", "Menge", "Einzelpreis", "Gesamt")],
    },
    "fr": {
        "title": ["FACTURE"],
        "number": ["Facture n°", "Numéro"],
        "date": ["Date", "Date de facture"],
        "total": ["Total TTC", "Total"],
        "customer": ["Numéro client"],
        "order": ["Commande n°"],
        "due": ["Date limite"],
        "terms": ["Règlement"],
        "net": ["Total HT", "Sous-total"],
        "tax": ["Total TVA"],
        "to": ["Facturé à"],
        "columns": [("Désignation", "Qté", "Prix unitaire HT", "Total")],
    },
}
_DATES = {"en": ["%Y-%m-%d", "%d %B %Y", "%b %d, %Y"], "de": ["%d.%m.%Y"], "fr": ["%d/%m/%Y"]}
_MARKS = {"en": ",.", "de": ".,", "fr": " ,"}
_MONEY = {"en": ["{}", "${}", "£{}", "USD {}"], "de": ["{}", "{} €"], "fr": ["{} €", "{} EUR"]}
_GOODS = [
    "Copy paper A4",
    "Toner, black",
    "Desk lamp",
    "Cable ties 200 mm",
    "Window cleaning",
    "Maintenance of the heating and ventilation on both floors, with all parts and the journey",
    "Licence for the archive system, renewed for twelve months as agreed in the framework contract",
]


@dataclass(frozen=True)
class Invoice:
    captions: dict[str, str]
    values: dict[str, str]
    columns: tuple[str, ...]
    lines: list[tuple[str, ...]]

    def pairs(self, names):
        return [(self.captions[name], self.values[name]) for name in names.split()]


def make_invoice(rng: random.Random, line_count: int) -> Invoice:
    language = rng.choice(["en", "en", "de", "fr"])
    captions = {name: rng.choice(choices) for name, choices in WORDING[language].items()}
    columns = captions.pop("columns")
    date_format, money_format = rng.choice(_DATES[language]), rng.choice(_MONEY[language])

    def plain(amount):
        return f"{amount:,.2f}".translate(str.maketrans(",.", _MARKS[language]))

    lines, net = [], Decimal(0)
    for _ in range(line_count):
        count, price = rng.randint(1, 12), Decimal(rng.randint(100, 90_000)) / 100
        lines.append((rng.choice(_GOODS), str(count), plain(price), plain(count * price)))
        net += count * price
    tax = round(net * Decimal("0.19"), 2)
    day = date(2026, 1, 1) + timedelta(rng.randrange(365))
    values = {
        "number": rng.choice(["{}", "INV-{}", "2026/{}", "R{}"]).format(rng.randint(1000, 999_999)),
        "date": day.strftime(date_format),
        "due": (day + timedelta(30)).strftime(date_format),
        "customer": str(rng.randint(1000, 99_999)),
        "order": f"PO-{rng.randint(100, 9999)}",
        "terms": rng.choice(["Bank transfer", "30 days"]),
        "net": money_format.format(plain(net)),
        "tax": money_format.format(plain(tax)),
        "total": money_format.format(plain(net + tax)),
    }
    return Invoice(captions, values, columns, lines)
