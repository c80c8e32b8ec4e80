"""The same till as a web page and as a desktop app. Each says what it was paid."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.conformance.order_form import toolkit_python
from tests.support.site import Received, Site

_CONFIRM_SECONDS = 0.04
_PAGE = """<label>Invoice <input></label> <button>Pay</button> <p></p><script>
  document.querySelector("button").onclick = async () => {
    const body = document.querySelector("input").value;
    await fetch("/pay", {method: "POST", body});
    document.querySelector("p").textContent = "Paid " + body;
  };
</script>"""
_RECIPE = """version: 1
inputs: {invoice: {}}
apps: {till: APP}
timeout: 30s
once: pay-{{ invoice }}
steps:
  - {act: fill, target: Invoice, value: "{{ invoice }}"}
  - {act: click, target: Pay, commit: true, expect: "Paid {{ invoice }}"}
"""


@dataclass(frozen=True)
class Till:
    recipe: str
    paid: Callable[[], list[str]]


@contextmanager
def browser_till(folder: Path) -> Iterator[Till]:
    def confirm(_: Received) -> str:
        time.sleep(_CONFIRM_SECONDS)
        return ""

    site = Site()
    site.pages |= {"/": _PAGE, "/pay": confirm}
    try:
        yield _till({"url": site.url}, lambda: [post.body.decode() for post in site.posts])
    finally:
        site.close()


@contextmanager
def desktop_till(folder: Path) -> Iterator[Till]:
    book = folder / "book.txt"
    book.touch()
    launch = [toolkit_python(), str(Path(__file__).with_name("till.py")), str(book)]
    yield _till({"launch": launch}, lambda: book.read_text().split())


TILLS = {"browser": browser_till, "desktop": desktop_till}


def _till(app: dict[str, object], paid: Callable[[], list[str]]) -> Till:
    return Till(_RECIPE.replace("APP", json.dumps(app)), paid)
