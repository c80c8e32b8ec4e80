"""A person's real X input is recorded, and the recipe is judged by what a run of it saves."""

import json
import os
import queue
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook, load_workbook

from benchmarks.desktop.gnucash_books import transactions
from runner.base.bundled import bundled
from runner.base.clock import Deadline
from runner.display.x11 import XSession
from runner.drivers.desktop.boxes import point_in
from runner.language.yaml_loader import load_data
from runner.session.hosts import DriverHosts
from runner.ui.app_configs import DesktopConfig
from runner.ui.elements import Box
from runner.ui.keys import parse_chord
from runner.ui.targets import Target
from tests.conformance.order_form import OrderForm, toolkit_python
from tests.support.site import Reply
from tests.support.waiting import eventually

PASSWORD = "Vq7x-2mKd-9tRz"


def patience():
    return Deadline.after(60)


class Person:
    """Sees the app through its accessible tree, and works it with pointer and keyboard alone."""

    def __init__(self, recorder, x):
        self.recorder, self.x, self.eyes = recorder, x, None
        self.said, self._lines = [], queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.recorder.stderr:
            self.said.append(line)
            self._lines.put(line)
        self._lines.put(None)

    def reads(self, words):
        """Waits for the recorder's next line with these words."""
        try:
            while (line := self._lines.get(timeout=60)) is not None:
                if words in line:
                    return
        except queue.Empty:
            pass
        pytest.fail(f"the recorder did not say {words}:\n{''.join(self.said)}")

    def sees(self, focused=False, **target):
        deadline, wanted = patience(), Target.from_data(target)
        while (
            not (found := self.eyes.find(wanted, deadline).elements) or focused > found[-1].focused
        ):
            assert self.eyes.wait(deadline), f"no {target}:\n{''.join(self.said)}"
        return found[-1]

    def clicks(self, at=None, clicks=1, button="left", **target):
        point = point_in(self.sees(**target).box, at)
        self.x.pointer.click(*point, patience(), clicks=clicks, button=button)

    def types(self, text):
        self.x.keyboard.type(text, patience())

    def presses(self, *keys):
        for key in keys:
            self.x.keyboard.press(parse_chord(key), patience())

    def chooses(self, path):
        deadline, windows = patience(), self.x.windows
        while not (top := windows.get(windows.active(deadline) or 0, deadline)) or not top.modal:
            assert self.eyes.wait(deadline), windows.all(deadline)
        self.types(str(path))
        self.presses("Alt+O")

    def closes_the_window(self):
        self.x.windows.close(self.x.windows.active(patience()), patience())
        return self.waits_for_the_end()

    def stops(self, number=signal.SIGINT):
        self.recorder.send_signal(number)
        return self.waits_for_the_end()

    def waits_for_the_end(self):
        code = self.recorder.wait(60)
        self._reader.join(60)
        assert code == 0, "".join(self.said)
        return self.recorder.stdout.read()


@pytest.fixture(scope="module")
def office():
    """The person's desktop. Recipes are run on another."""
    with DriverHosts() as hosts:
        yield hosts


@pytest.fixture
def record(office, cli, tmp_path, tmp_path_factory):
    (tmp_path / ".recipe").mkdir(exist_ok=True)
    desktop = office.desktop.desktop(patience())
    # Chromium shows its pages to the person's eyes only when it is told to.
    chromium = tmp_path_factory.mktemp("bin") / "chromium"
    real = shlex.quote(shutil.which("chromium"))
    chromium.write_text(f'#!/bin/sh\nexec {real} --force-renderer-accessibility "$@"\n')
    chromium.chmod(0o755)
    env = desktop.app_environment() | {"PATH": f"{chromium.parent}:{os.environ['PATH']}"}

    def record(app, *arguments):
        recorder = cli.start("record", *arguments, env=env)
        person = Person(recorder, stack.enter_context(XSession(desktop)))
        stack.callback(lambda: (recorder.terminate(), recorder.wait(60)))
        person.reads("recording")
        if app:
            config = DesktopConfig(name=app, folder=tmp_path, attach=app)
            person.eyes = office.open(config, patience())
        return person

    with ExitStack() as stack:
        yield record


@pytest.fixture
def portal(tmp_path):
    script = bundled("recipes") / "portal" / "server.py"
    command = [sys.executable, "-B", script, "--port", "0", "--data", tmp_path / "portal"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with closing(server.stdout):
        yield server.stdout.readline().split()[-1]
    server.kill()
    server.wait()


def steps_of(path):
    return load_data(path)["steps"]


def test_an_invoice_entered_in_the_portal_is_entered_again_by_the_recipe(
    record, portal, cli, run, tmp_path, monkeypatch
):
    person = record("Chromium", portal, "-o", "enter.yaml")
    person.clicks(role="heading", name="Welcome back")
    person.clicks(role="textbox", name="Email")
    person.types("accounts@fernhill.exampel")
    person.presses("Backspace", "Backspace")
    person.types(f"le\t{PASSWORD}\n")
    person.reads("Invoices")
    person.clicks(role="link", name="New invoice")
    person.reads("Enter an invoice")
    for label, keys in [
        ("Supplier", "Kestrel Logistics"),
        ("Invoice number", "KL-1"),
        ("Total", "1284.50"),
        ("Description", "Pallets {{ 007 }}"),
        ("Invoice number", "0"),
        ("Invoice date", "03042026"),
    ]:
        caption = person.sees(text=label).box
        person.x.pointer.click(caption.x + 20, caption.y + caption.height + 22, patience())
        person.presses("End")
        person.types(keys)
    person.clicks(role="button", name="Submit invoice")
    person.reads("Received")
    person.closes_the_window()

    recipe = tmp_path / "enter.yaml"
    steps = steps_of(recipe)
    assert [step["act"] for step in steps] == ["fill", "press", "click", "fill", "click"]
    assert steps[0]["fields"] == {
        "Email": "accounts@fernhill.example",
        "Password": "{{ password }}",
    }
    assert steps[2]["target"] == {"role": "link", "name": "New invoice"}
    assert steps[2]["expect"] == {"role": "heading", "name": "Enter an invoice"}
    assert cli("check", recipe).returncode == 0

    monkeypatch.setenv("SITE_PASSWORD", PASSWORD)
    result = run(recipe)
    assert result.status == "passed", result.error
    by_hand, by_recipe = map(
        json.loads, (tmp_path / "portal/entered.jsonl").read_text().splitlines()
    )
    assert by_hand == by_recipe
    assert (by_hand["number"], by_hand["issued"]) == ("KL-10", "2026-03-04")
    assert PASSWORD not in "".join(person.said)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not [path for path in files if PASSWORD.encode() in path.read_bytes()]


def test_an_expense_booked_in_homebank_is_booked_again_by_the_recipe(record, cli, run, tmp_path):
    empty, books = bundled("recipes") / "data" / "empty-books.xhb", tmp_path / "books.xhb"
    shutil.copyfile(empty, books)
    person = record("homebank", "-o", "recipes/book.yaml", "--", "homebank", "books.xhb")
    person.clicks(role="button", name="Add")
    person.reads("Add transaction")
    person.clicks(label="Amount", at=(0.3, 0.5))
    person.presses("Ctrl+A")
    person.types("-86.40")
    person.clicks(label="Memo")
    person.types("INV-1065")
    person.presses("Backspace", "Backspace")
    person.types("56")
    person.clicks(label="Payee", at=(0.3, 0.5))
    person.types("Café Marigold")
    person.clicks(role="button", name="Add")
    person.reads("expect")
    person.clicks(role="button", name="Close")
    person.reads("exists: false")
    person.clicks(role="menuitem", name="File")
    person.reads("(open)")
    person.clicks(role="menuitem", name="Save")
    person.reads("expect")
    person.stops()

    def saved():
        return [(entry.tag, entry.attrib) for entry in ElementTree.parse(books).getroot()]

    by_hand, recipe = saved(), tmp_path / "recipes" / "book.yaml"
    steps = steps_of(recipe)
    assert [step["act"] for step in steps] == ["click", "fill", "click", "click", "menu"]
    assert steps[1]["fields"] == {"Amount": "-86.40", "Memo": "INV-1056", "Payee": "Café Marigold"}
    assert [keys["wording"] for tag, keys in by_hand if tag == "ope"] == ["INV-1056"]
    assert cli("check", recipe).returncode == 0

    shutil.copyfile(empty, books)
    result = run(recipe)
    assert result.status == "passed", result.error
    assert saved() == by_hand


ORDER = """<title>Order</title><h1>Order</h1>
<form method=post action=/order enctype=multipart/form-data>
<p><label>Size <select name=size><option>Small<option>Medium<option>Large</select></label>
<label><input type=checkbox name=gift> Gift</label>
<label><input type=checkbox name=rush> Rush</label>
<p><label>Note <textarea name=note></textarea></label>
<label>Logo <input type=file name=logo></label>
<table><tr><td>Pens<td><button type=button onclick="item.value='pens'">Pick</button>
<tr><td>Ink<td><button type=button onclick="item.value='ink'">Pick</button></table>
<input type=hidden name=item id=item><input type=hidden name=code id=code>
<p><button type=button onclick="code.value=prompt('Which code?')">Ask</button>
<a href=/terms target=_blank>Terms</a> <button>Send</button></form>"""
TERMS = """<title>Terms</title><iframe src="{}/frame"></iframe>"""
FRAME = """<h1>Our terms</h1><form method=post action=/agree><label>Name <input name=name></label>
<button>Agree</button></form>"""


def test_choices_dialogs_tabs_frames_and_files_in_a_page_are_repeated(record, site, run, tmp_path):
    attachment = {"Content-Type": "text/csv", "Content-Disposition": "attachment"}
    site.pages |= {"/": ORDER, "/terms": TERMS.format(site.other_url), "/frame": FRAME}
    site.pages["/order"] = "<h1>Thanks</h1><a href=/list.csv>Price list</a>"
    site.pages["/list.csv"] = Reply("ink,4\n", headers=attachment)
    (tmp_path / "logo.txt").write_text("a logo")
    person = record("Chromium", site.url)
    person.clicks(role="textbox", name="Note")
    person.types("Two\nlines")
    person.presses("Shift+Tab", "Shift+Tab", "Space", "Shift+Tab", "ArrowDown", "ArrowDown")
    person.clicks(role="checkbox", name="Rush")
    person.clicks(role="checkbox", name="Rush")
    person.clicks(role="button", name="Pick")
    person.clicks(role="button", name="Ask")
    person.sees(role="button", name="OK")
    person.types("A-7\n")
    person.reads("dialog")
    person.clicks(role="button", name={"contains": "Logo"})
    person.chooses(tmp_path / "logo.txt")
    person.reads("upload")
    person.clicks(role="link", name="Terms")
    person.reads("Our terms")
    person.presses("Tab")
    person.sees(role="textbox", name="Name", focused=True)
    person.types("Fernhill\n")
    person.reads("Received")
    person.presses("Ctrl+1")
    person.clicks(role="button", name="Send")
    person.clicks(role="link", name="Price list")
    person.reads("download")
    (tmp_path / "order.yaml").write_text(person.stops(signal.SIGTERM))

    steps = steps_of(tmp_path / "order.yaml")
    result = run(tmp_path / "order.yaml")
    assert result.status == "passed", result.error
    sent = [re.sub(rb"-+WebKitFormBoundary\w+", b"", post.body) for post in site.posts]
    assert sent[:2] == sent[2:]
    assert all(part in sent[1] for part in (b"Large", b"Two\r\nlines", b"a logo", b"ink", b"A-7"))
    assert (tmp_path / "downloads" / "list.csv").read_text() == "ink,4\n"
    assert [step["act"] for step in steps[:3]] == ["fill", "check", "select"]
    assert steps[3]["target"]["within"] == {"role": "row", "has": "Ink"}


def test_a_desktop_password_and_keys_for_other_programs_stay_out(
    record, office, run, tmp_path, monkeypatch
):
    form = OrderForm("gtk3", tmp_path)
    person = record("gtk3.py", "-o", "order.yaml", "--", *json.loads(form.app)["launch"])
    person.clicks(label="Password")
    person.types(PASSWORD)
    person.clicks(role="checkbox", name="Urgent")
    person.reads("check Urgent")

    other = OrderForm("qt", tmp_path)
    launch = tuple(json.loads(other.app)["launch"])
    eyes = person.eyes
    person.eyes = office.open(
        DesktopConfig(name="other", folder=tmp_path, launch=launch), patience()
    )
    with closing(person.eyes):
        person.clicks(label="Customer")
        person.types("Not for the recipe")
        person.clicks(role="button", name="Save")
        person.sees(text="Status: Saved 1")
    person.eyes = eyes
    person.sees(role="window", focused=True)

    person.clicks(role="button", name="Delete...")
    person.reads("Confirm delete")
    person.clicks(label="Reason")
    person.types("twice")
    person.clicks(role="button", name="Save")
    person.reads("expect")
    person.clicks(role="button", name="Save")
    person.sees(text="Status: Saved 1")
    person.closes_the_window()

    by_hand, recipe = form.events(), tmp_path / "order.yaml"
    assert other.saved() == [{"customer": "Not for the recipe"}]
    verbs = [step["act"] for step in steps_of(recipe)]
    assert verbs == ["fill", "check", "click", "fill", "click", "click"]
    assert PASSWORD not in recipe.read_text() + "".join(person.said)
    monkeypatch.setenv(load_data(recipe)["inputs"]["password"]["env"], PASSWORD)
    result = run(recipe)
    assert result.status == "passed", result.error
    assert form.events() == by_hand * 2
    assert form.saved()[0] == {"password": PASSWORD, "urgent": True}


def test_a_recording_starts_behind_the_login_of_another_recipe(
    record, site, write, run, tmp_path, monkeypatch
):
    def desk(request):
        if "user=ap" in request.headers.get("Cookie", ""):
            return "<form method=post action=/approve><button>Approve</button></form>"
        return (
            "<form method=post action=/login>"
            "<label>Password <input type=password name=word></label><button>Log in</button></form>"
        )

    site.pages["/"] = desk
    site.pages["/login"] = Reply("", 303, {"Set-Cookie": "user=ap", "Location": "/"})
    site.pages["/approve"] = "<h1>Approved</h1>"
    monkeypatch.setenv("DESK_PASSWORD", PASSWORD)
    source = write(f"""
        inputs:
          password: {{secret: true, env: DESK_PASSWORD}}
        apps:
          desk:
            url: {site.url}/
            sign_in:
              when: {{role: button, name: Log in}}
              steps:
                - {{act: fill, fields: {{Password: "{{{{ password }}}}"}}}}
                - {{act: click, target: Log in, expect: Approve}}
        steps:
          - fail: These steps must not run
    """)
    person = record("Chromium", "--recipe", source, "-i", f"password={PASSWORD}", "-o", "new.yaml")
    person.clicks(role="button", name="Approve")
    person.reads("Approved")
    person.stops()

    assert PASSWORD not in (tmp_path / "new.yaml").read_text()
    result = run(tmp_path / "new.yaml")
    assert result.status == "passed", result.error
    sent = [(post.path, post.form) for post in site.posts]
    assert sent == [("/login", {"word": PASSWORD}), ("/approve", {})] * 2


def test_keys_and_a_drag_in_a_window_with_no_tree_are_all_repeated(record, run, tmp_path):
    till, log = Path(__file__).parents[1] / "drivers/desktop/apps/till.py", tmp_path / "till.jsonl"
    person = record(None, "-o", "till.yaml", "--", toolkit_python(), till, log)
    person.types("Anx\t42.10")
    windows = person.x.windows
    box = Box(*windows.get(windows.active(patience()), patience()).box)
    person.x.pointer.drag(point_in(box, (0.9, 0.25)), point_in(box, (0.01, 0.25)), patience())
    person.types("Ann\n")
    person.reads("Enter")
    person.stops()

    result = run(tmp_path / "till.yaml")
    assert result.status == "passed", result.error
    events = map(json.loads, log.read_text().splitlines())
    assert [value for event, value in events if event == "entered"] == [["Ann", "42.10"]] * 2


def test_backspace_in_an_empty_field_and_enter_on_a_closed_list_are_repeated(record, run, tmp_path):
    app = Path(__file__).parents[1] / "drivers/desktop/apps/recipients.py"
    log = tmp_path / "sent.jsonl"
    person = record(None, "-o", "send.yaml", "--", toolkit_python(), app, log)
    person.presses("Backspace")
    person.reads("Backspace")
    person.types("Cy\t")
    person.reads("fill")
    person.presses("ArrowDown", "Enter")
    person.reads("Enter")
    person.stops()

    result = run(tmp_path / "send.yaml")
    assert result.status == "passed", result.error
    assert list(map(json.loads, log.read_text().splitlines())) == [["Ann", "Cy", "Courier"]] * 2


def test_a_payment_typed_into_the_register_of_gnucash_is_booked_again(record, run, tmp_path):
    opening, books = bundled("recipes") / "data/opening-books.gnucash", tmp_path / "books.gnucash"
    shutil.copyfile(opening, books)
    person = record("gnucash", "-o", "pay.yaml", "--", "gnucash", "books.gnucash")
    person.clicks(role="button", name="Close", within={"role": "dialog"})
    person.reads("exists: false")
    person.clicks(role="cell", name="Checking", clicks=2)
    person.reads("expect")
    person.types("03/04/26\t1042\tCafé Marigold\tSupplies\t\t86.40\n")
    person.reads("Enter")
    person.presses("Ctrl+S")
    eventually(lambda: len(transactions(books)) == 2)
    person.stops()

    by_hand, paid = transactions(books), Decimal("86.40")
    assert ("2026-03-04", "1042", "Café Marigold", {"Checking": -paid, "Supplies": paid}) in by_hand
    shutil.copyfile(opening, books)
    result = run(tmp_path / "pay.yaml")
    assert result.status == "passed", result.error
    assert transactions(books) == by_hand


def test_an_order_typed_into_calc_is_entered_again(record, run, tmp_path):
    def saved():
        sheets = load_workbook(tmp_path / "orders.xlsx")
        return {sheet.title: list(sheet.iter_rows(values_only=True)) for sheet in sheets}

    book = Workbook()
    book.active.append(["Cover"])
    orders = book.create_sheet("Orders")
    orders.append(["Customer", "Amount"])
    orders.append(["Northwind", 100.5])
    book.save(tmp_path / "orders.xlsx")
    person = record("soffice", "-o", "order.yaml", "--", "soffice", "orders.xlsx")
    person.clicks(role="tab", name="Orders")
    person.reads("Orders")
    person.clicks(role="cell", name="A3")
    person.reads("A3")
    person.types("North 2\t42.10\t=B2+B3\n")
    person.reads("Enter")
    person.clicks(role="cell", name="B2")
    person.reads("B2")
    person.types("99\n")
    person.reads("Enter")
    person.presses("Ctrl+S")
    person.reads("expect")
    person.clicks(role="button", name={"contains": "Use Excel"})
    person.reads("expect")
    person.stops()

    by_hand = saved()
    assert by_hand["Orders"][1:] == [("Northwind", 99, None), ("North 2", 42.1, "=B2+B3")]
    # The status bar is back too, but it lags behind the cursor and says nothing of the save.
    last_step = steps_of(tmp_path / "order.yaml")[-1]
    assert last_step["expect"] == {"role": "dialog", "name": "Question", "exists": "false"}
    book.save(tmp_path / "orders.xlsx")
    result = run(tmp_path / "order.yaml")
    assert result.status == "passed", result.error
    assert saved() == by_hand


SKETCH = """<h1>Sketch</h1><canvas role=img aria-label=Paper width=400 height=200></canvas><script>
const tell = (body) => navigator.sendBeacon("/told", body);
const paper = document.querySelector("canvas");
paper.onpointerdown = paper.onpointerup = (event) => tell(Math.round(event.offsetX / 100));
onkeydown = (event) => event.key == "F6" && (event.preventDefault(), tell("F6"));
</script>"""


def test_a_stroke_and_a_key_that_only_the_page_handles_are_repeated(record, site, run, tmp_path):
    site.pages["/"] = SKETCH
    person = record("Chromium", site.url, "-o", "sketch.yaml")
    paper = person.sees(role="img", name="Paper").box
    person.x.pointer.drag(point_in(paper, (0.25, 0.5)), point_in(paper, (0.75, 0.5)), patience())
    person.reads("drag")
    person.presses("PageDown", "F6")
    person.reads("F6")
    person.stops()

    assert [step["act"] for step in steps_of(tmp_path / "sketch.yaml")] == ["drag", "press"]
    result = run(tmp_path / "sketch.yaml")
    assert result.status == "passed", result.error
    eventually(lambda: len(site.posts) == 6)
    assert sorted(post.body for post in site.posts) == [b"1", b"1", b"3", b"3", b"F6", b"F6"]
