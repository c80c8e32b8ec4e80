"""Screens on which a written target has stopped matching.

`data-right` marks the element that the step means, and never reaches the model. In a list,
`data-like` marks its counterparts in the other rows.
"""

from dataclasses import dataclass

INVOICES = [("INV-1041", "Alder Paper"), ("INV-1042", "Café Marigold"), ("INV-1043", "Kestrel")]
WANTED = "INV-1042"
_NAV = '<nav><a href="#">Home</a> <a href="#">Reports</a> <a href="#">Help</a></nav>'


@dataclass(frozen=True)
class Screen:
    kind: str
    name: str
    target: object
    fuzzy: str
    html: str
    value: str | None = None


def _buttons(names: str, tag: str = "button") -> str:
    """The name with a star is the right one."""
    href = ' href="#"' if tag == "a" else ""
    return " ".join(
        f"<{tag}{href}{' data-right' * name.startswith('*')}>{name.lstrip('*')}</{tag}>"
        for name in names.split("|")
    )


def _fields(names: str) -> str:
    return "".join(
        f"<p><label>{name.lstrip('*')} <input{' data-right' * name.startswith('*')}></label></p>"
        for name in names.split("|")
    )


def _click(kind: str, name: str, old: str, fuzzy: str, heading: str, html: str) -> Screen:
    target = {"role": "button", "name": old}
    return Screen(kind, name, target, fuzzy, f"{_NAV}<h1>{heading}</h1>{html}")


def _fill(kind: str, name: str, old: str, fuzzy: str, heading: str, html: str) -> Screen:
    return Screen(kind, name, old, fuzzy, f"{_NAV}<h1>{heading}</h1>{html}", "12")


def _list(kind: str, name: str, around: str, row: str, invoices=INVOICES) -> Screen:
    rows = "".join(
        row.format(n=number, s=supplier, mark="data-right" if number == WANTED else "data-like")
        for number, supplier in invoices
    )
    target = {"role": "link", "name": "View", "within": {"role": "row", "has": "{{ number }}"}}
    fuzzy = "the control that opens invoice {{ number }}"
    return Screen(kind, name, target, fuzzy, f"{_NAV}<h1>Invoices</h1>{around.format(rows)}")


def _section(name: str, html: str) -> str:
    return f'<section aria-label="{name}"><h2>{name}</h2>{html}</section>'


_TABLE, _LIST = "<table>{}</table>", "<ul>{}</ul>"
_DETAILS = '<tr><td>{n}<td>{s}<td><a href="#" {mark}>Details</a>'
_NAMED = "<li>{s} <button {mark}>Open {n}</button>"
_CARD = '<div class="card"><b>{n}</b> <i>{s}</i> <button {mark}>Open</button></div>'
_OTHERS = [INVOICES[0], INVOICES[2]]
_SUBMIT = "Submit", "the button that submits the invoice"
_SIGN_IN = "Sign in", "the button that signs in"
_NEXT = "Next", "the button that goes to the next page"
_EXPORT = "Export", "the control that exports the list as CSV"
_AMOUNT = "Amount", "the field for the invoice's amount"
_POSTCODE = "Postcode", "the field for the postcode"

# fmt: off
SCREENS = [
    _click("renamed", "submit", *_SUBMIT, "New invoice", _buttons("Cancel|*Submit invoice")),
    _click("renamed", "sign in", *_SIGN_IN, "Welcome", _buttons("*Log in|Create account")),
    _click("renamed", "next", *_NEXT, "Step 1", _buttons("Back|*Continue|Cancel")),
    _click("renamed", "export", *_EXPORT, "List", _buttons("Print|Import|*Download CSV")),
    _fill("renamed", "amount", *_AMOUNT, "New invoice", _fields("Supplier|*Total due|Memo")),
    _fill("renamed", "postcode", *_POSTCODE, "Address", _fields("Street|City|*ZIP code")),
    _list("renamed", "row's link", _TABLE, _DETAILS),
    _list("renamed", "one of 5,000 rows", _TABLE, _DETAILS,
          [(f"INV-{number}", "Alder Paper") for number in range(1, 5001)]),

    _click("moved", "into a toolbar", *_SUBMIT, "New invoice",
           f'<div role="toolbar">{_buttons("*Submit now|Print")}</div>{_fields("Supplier")}'),
    _click("moved", "into a dialog", *_NEXT, "Step 1",
           f'<dialog open aria-label="Step done">{_buttons("Stay|*Next page")}</dialog>'),
    _click("moved", "to a footer link", *_EXPORT, "List",
           f"{_buttons('Print')}<footer>{_buttons('Privacy|*Export', 'a')}</footer>"),
    _fill("moved", "into a section", *_AMOUNT, "New invoice",
          _section("Supplier", _fields("Name")) + _section("Sums", _fields("*Gross amount|VAT"))),
    _list("moved", "table to list", _LIST, "<li><b>{n}</b> {s} <button {mark}>Open</button>"),
    _list("moved", "table to cards", "<div>{}</div>", _CARD),
    _list("moved", "link onto the number", _TABLE, '<tr><td><a href="#" {mark}>{n}</a><td>{s}'),
    _list("moved", "number into the name", _LIST, _NAMED),

    _click("translated", "German", *_SUBMIT, "Rechnung", _buttons("Abbrechen|*Einreichen")),
    _click("translated", "French", *_SIGN_IN, "Bienvenue", _buttons("*Se connecter|Aide")),
    _click("translated", "Spanish", *_NEXT, "Paso 1", _buttons("Atrás|*Siguiente|Cancelar")),
    _click("translated", "Japanese", *_NEXT, "手順 1", _buttons("戻る|*次へ")),
    _fill("translated", "German field", *_AMOUNT, "Rechnung", _fields("Lieferant|*Betrag|Notiz")),
    _fill("translated", "French field", *_POSTCODE, "Adresse", _fields("Rue|*Code postal|Ville")),
    _list("translated", "German rows", _TABLE, _DETAILS.replace("Details", "Anzeigen")),

    _click("duplicated", "two sections", "Edit", "the button that edits the shipping address",
           "Account",
           _section("Billing", _buttons("Edit")) + _section("Shipping", _buttons("*Edit"))),
    _click("duplicated", "newsletter form", *_SUBMIT, "New invoice",
           _section("Invoice", _buttons("*Submit")) + _section("Newsletter", _buttons("Submit"))),
    _click("duplicated", "a tour's button", *_NEXT, "List",
           _section("Product tour", _buttons("Next")) + _section("Pages", _buttons("*Next"))),
    _fill("duplicated", "two addresses", "Postcode", "the postcode of the billing address",
          "Account", _section("Shipping", _fields("Postcode"))
          + _section("Billing", _fields("*Postcode"))),
    _fill("duplicated", "a filter's field", *_AMOUNT, "Invoices",
          _section("New invoice", _fields("*Amount")) + _section("Filter", _fields("Amount"))),
    _list("duplicated", "numbers that begin alike", _TABLE, _DETAILS,
          [("INV-10420", "Kestrel"), INVOICES[1], ("INV-1042-B", "Alder Paper")]),
    _list("duplicated", "two links in a row", _TABLE,
          '<tr><td>{n}<td><a href="#" title="Supplier">View</a><td><a href="#" title="Invoice" '
          'aria-label="View invoice" {mark}>View</a><td><a href="#">View</a>'),

    _click("removed", "submit", *_SUBMIT, "New invoice", _buttons("Cancel|Print")),
    _click("removed", "export", *_EXPORT, "List", _buttons("Import|Print")),
    _click("removed", "an error page", *_NEXT, "Service unavailable", "<p>Try again later.</p>"),
    _fill("removed", "amount", *_AMOUNT, "New invoice", _fields("Supplier|Memo")),
    _list("removed", "row", _TABLE, _DETAILS, _OTHERS),
    _list("removed", "row, one left", _TABLE, _DETAILS, _OTHERS[:1]),
    _list("removed", "named button", _LIST, _NAMED, _OTHERS),
    _list("removed", "card", "<div>{}</div>", _CARD, _OTHERS[:1]),
]
# fmt: on
