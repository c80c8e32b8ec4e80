import http.client
import json
from urllib.parse import urlencode, urlsplit

import pytest

from tests.evidence.conftest import browser  # noqa: F401

PAY = """<title>Bank</title><form method=post action=/pay>
<label>Payee <input name=payee></label> <button>Pay</button></form>"""


class ServedConsole:
    def __init__(self, process):
        self.process = process
        self.link = process.stdout.readline().strip()
        assert self.link, process.stderr.read()
        self.address = urlsplit(self.link)

    def request(self, path="", form=None, base=None, **headers):
        """The status, the text and the headers. The path is sent as it is written."""
        connection = http.client.HTTPConnection(self.address.netloc, timeout=60)
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request(
            "GET" if form is None else "POST",
            (self.address.path if base is None else base) + path,
            None if form is None else urlencode(form),
            {name.replace("_", "-"): value for name, value in headers.items()},
        )
        reply = connection.getresponse()
        return reply.status, reply.read().decode(errors="replace"), reply.headers


@pytest.fixture
def console(cli, write):
    return ServedConsole(cli.start("console"))


@pytest.fixture
def page(browser, console):  # noqa: F811
    """The console's first page. It may fetch nothing from elsewhere, and no script may fail."""
    context = browser.new_context(base_url=console.link)
    context.set_default_timeout(60_000)
    faults = []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on(
        "request",
        lambda sent: sent.url.startswith((console.link, "blob:")) or faults.append(sent.url),
    )
    page = context.new_page()
    page.goto(console.link)
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def bank(site):
    site.pages["/"] = PAY
    return f"apps: {{bank: {{url: '{site.url}/'}}}}\n"


def audited(tmp_path, event):
    lines = map(json.loads, (tmp_path / ".recipe/audit.jsonl").read_text().splitlines())
    return [line for line in lines if line["event"] == event]


def press(within, name):
    """Waits for the next page. The click alone does not, since the console sends the form later."""
    button = within.get_by_role("button", name=name, exact=True)
    with button.page.expect_navigation():
        button.click()


def confirm(within, first, then):
    within.get_by_text(first, exact=True).click()
    press(within, then)
