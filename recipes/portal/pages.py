"""The portal's HTML."""

import math
import random
from datetime import date, timedelta
from decimal import Decimal
from html import escape
from urllib.parse import quote, urlencode

from store import Invoice

PAGE_SIZE = 8
STATUSES = ("Open", "In review", "Paid")
FIELDS = (
    ("Supplier", "supplier", "text"),
    ("Invoice number", "number", "text"),
    ("Invoice date", "issued", "date"),
    ("Total", "total", "text"),
    ("Description", "description", "text"),
)
BRAND = '<span class="brand"><img src="/logo.svg" alt="">Paperlane</span>'


class Pages:
    def __init__(self, look: str) -> None:
        self.look = look
        self._field_order = list(FIELDS)

    def sign_in(self, problem: str = "") -> str:
        return self._document(
            "Sign in",
            f"""<main class="entrance">
            <section class="pitch">{BRAND}
              <p><strong>Every supplier invoice, in one place.</strong>
              Receive, check and settle them without the paper chase.</p>
              <small>A demonstration portal for Recipe Runner</small></section>
            <form method="post" action="/sign-in">
              <h1>Welcome back</h1><p class="quiet">Use your company account.</p>{_alert(problem)}
              <label for="email">Email</label><input id="email" name="email" type="email">
              <label for="password">Password</label>
              <input id="password" name="password" type="password">
              <button class="primary">Sign in</button></form></main>""",
        )

    def listing(self, invoices: list[Invoice], status: str, page: int) -> str:
        chosen = [invoice for invoice in invoices if status in ("", invoice.status)]
        pages = max(1, math.ceil(len(chosen) / PAGE_SIZE))
        page = min(max(page, 1), pages)
        rows = "".join(map(self._row, chosen[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]))
        tabs = "".join(
            _link(name or "All", _list_url(name), current=name == status)
            for name in ("", *STATUSES)
        )
        steps = "".join(
            _link(name, _list_url(status, to)) if 1 <= to <= pages else ""
            for name, to in (("Previous", page - 1), ("Next", page + 1))
        )
        action = "<th>Action</th>" if self.look == "classic" else ""
        return self._signed_in(
            f"{status} invoices" if status else "Invoices",
            f"""<div class="figures">{"".join(_figure(invoices, name) for name in STATUSES)}</div>
            <section class="card"><nav class="tabs" aria-label="Status">{tabs}</nav>
            <table><thead><tr><th>Number</th><th>Supplier</th><th>Issued</th><th>Status</th>
              <th class="amount">Total</th>{action}</tr></thead><tbody>{rows}</tbody></table>
            <nav class="pager" aria-label="Pages">
              <span id="page">Page {page} of {pages}</span>{steps}</nav></section>""",
        )

    def invoice(self, invoice: Invoice, just_entered: bool) -> str:
        total, issued = Decimal(invoice.total), date.fromisoformat(invoice.issued)
        net = round(total / Decimal("1.19"), 2)
        notice = f'<p class="notice" role="status">Received {escape(invoice.number)}</p>'
        pdf = _link("Attached PDF", f"/files/{invoice.pdf}") if invoice.pdf else ""
        return self._signed_in(
            f"Invoice {invoice.number}",
            f"""{notice if just_entered else ""}<article class="card sheet">
            <header><h2 id="supplier">{escape(invoice.supplier)}</h2>{_badge(invoice)}</header>
            <dl class="facts"><div><dt>Billed to</dt><dd>Fernhill Studio</dd></div>
              <div><dt>Issued</dt><dd id="issued">{_day(issued)}</dd></div>
              <div><dt>Due</dt><dd>{_day(issued + timedelta(days=60))}</dd></div>
              <div><dt>For</dt><dd id="description">{escape(invoice.description)}</dd></div></dl>
            <dl class="sums"><div><dt>Net</dt><dd>{_money(net)}</dd></div>
              <div><dt>VAT 19%</dt><dd>{_money(total - net)}</dd></div>
              <div><dt>Total</dt><dd id="total">{_money(total)}</dd></div></dl>
            <footer>{_link("Back to the list", _list_url(invoice.status))}{pdf}</footer>
            </article>""",
        )

    def entry_form(self, entered: dict[str, str], problem: str = "") -> str:
        """Hard on purpose: the fields move on each load, and no caption is tied to its field."""
        before = self._field_order
        while self._field_order == before:
            self._field_order = random.sample(FIELDS, len(FIELDS))
        fields = "".join(
            f'<div><span class="caption">{caption}</span>'
            f'<input name="{name}" type="{kind}" value="{escape(entered.get(name, ""))}"></div>'
            for caption, name, kind in self._field_order
        )
        return self._signed_in(
            "Enter an invoice",
            f"""<form class="card sheet" method="post" enctype="multipart/form-data"
              autocomplete="off">{_alert(problem)}<div class="fields">{fields}
            <div><label for="pdf">PDF</label>
              <input id="pdf" name="pdf" type="file" accept="application/pdf"></div></div>
            <footer><span class="quiet">An invoice is reviewed before it falls due.</span>
              <button class="primary">Submit invoice</button></footer></form>""",
        )

    def not_found(self) -> str:
        return self._signed_in("Not found", '<p class="quiet">There is no such page.</p>')

    def _row(self, invoice: Invoice) -> str:
        url, supplier, action = invoice_url(invoice), escape(invoice.supplier), ""
        if self.look == "classic":
            action = f"<td>{_link('View', url)}</td>"
        else:
            # The link's words come from the style sheet, so that the cell's text stays the same.
            supplier += f'<a class="details" href="{url}" aria-label="Show details"></a>'
        return f"""<tr><td class="number">{escape(invoice.number)}</td><td>{supplier}</td>
            <td>{_day(date.fromisoformat(invoice.issued))}</td><td>{_badge(invoice)}</td>
            <td class="amount">{_money(Decimal(invoice.total))}</td>{action}</tr>"""

    def _signed_in(self, title: str, content: str) -> str:
        entering = title == "Enter an invoice"
        return self._document(
            title,
            f"""<div class="frame"><aside>{BRAND}<nav aria-label="Main">
              {_link("Invoices", "/invoices", current=not entering)}
              {_link("New invoice", "/new", current=entering)}</nav>
            <form class="account" method="post" action="/sign-out">
              <strong>Fernhill Studio</strong><button>Sign out</button></form></aside>
            <main><h1>{escape(title)}</h1>{content}</main></div>""",
        )

    def _document(self, title: str, body: str) -> str:
        return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>{escape(title)} · Paperlane</title><link rel="icon" href="/logo.svg">
            <link rel="stylesheet" href="/style.css"></head>
            <body class="{self.look}">{body}</body></html>"""


def invoice_url(invoice: Invoice) -> str:
    return f"/invoices/{quote(invoice.number, safe='')}"


def _list_url(status: str, page: int = 1) -> str:
    return f"/invoices?{urlencode({'status': status, 'page': page})}"


def _link(text: str, url: str, current: bool = False) -> str:
    return f'<a href="{escape(url)}" aria-current="{"page" if current else "false"}">{text}</a>'


def _figure(invoices: list[Invoice], status: str) -> str:
    totals = [Decimal(invoice.total) for invoice in invoices if invoice.status == status]
    count = f"{len(totals)} {status.lower()}"
    return (
        f'<p class="card"><span>{count}</span><strong>{_money(Decimal(sum(totals)))}</strong></p>'
    )


def _badge(invoice: Invoice) -> str:
    return f'<span class="badge" data-status="{invoice.status}">{invoice.status}</span>'


def _alert(problem: str) -> str:
    return f'<p class="notice problem" role="alert">{problem}</p>' if problem else ""


def _money(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}€{abs(amount):,.2f}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
