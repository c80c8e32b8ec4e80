"""Input lands in the window that was meant, wherever it is and whatever else is open."""

import json
import shutil
import subprocess

from runner.base.clock import Deadline
from runner.ui.actions import Action
from runner.ui.targets import Target
from tests.conformance.order_form import OrderForm, toolkit_python


def test_keys_follow_the_app_and_not_the_focus(run, ledger, other_ledger):
    apps = {"one": {"launch": ledger.launch}, "two": {"launch": other_ledger.launch}}
    result = run(
        f"""
        apps: {json.dumps(apps)}
        steps:
          - {{act: focus, target: {{label: Memo}}}}
          - {{act: type, target: Memo, value: x, app: two}}
          - {{act: type, value: a}}
          - {{act: press, value: y, app: two}}
          - {{act: click, target: Book}}
          - {{act: type, target: Memo, value: b}}
        """
    )
    assert result.status == "passed", str(result.error)
    assert ledger.received("Memo") == ["a", "ab"]
    assert other_ledger.received("Memo") == ["x", "xy"]
    assert (ledger.received("click"), other_ledger.received("click")) == (["Book"], [])


def test_a_click_lands_in_a_gtk4_window_that_has_been_moved(start, hosts, tmp_path):
    form, deadline = OrderForm("gtk4", tmp_path), Deadline.after(60)
    driver = start(json.loads(form.app)["launch"])
    (before,) = driver.find(Target.from_data("Save all"), deadline).elements
    move = ["xdotool", "search", "--name", "^Order form$", "windowmove", "--sync", "13", "41"]
    subprocess.run(move, env=hosts.desktop.desktop(deadline).env, check=True, timeout=30)
    action = Action(verb="click", element=before)
    driver.prepare(action, deadline)
    driver.send(action, deadline)
    (after,) = driver.find(Target.from_data("Save all"), deadline).elements
    assert after.box != before.box
    assert form.received("click") == ["Save all"]


def test_an_app_with_no_accessible_tree_is_driven_by_position(run, plain, tmp_path):
    result = run(
        plain.recipe(
            """
            - expect: {title: Plain}
            - {act: click, target: {at: [0.25, 0.5]}}
            - expect: {file: plain.jsonl, text: {contains: click}}
            - {observe: {role: window}, read: title, as: title, screenshot: plain}
            - {expect: {name: OK, exists: false}, timeout: 300ms}
            """
        )
    )
    assert plain.received("click") == [[49, 49]]
    assert list(result.run_dir.rglob("*plain*"))
    assert result.status == "failed"
    assert "no accessible tree" in result.error.message


def test_a_missing_menu_item_is_named_and_the_menu_is_closed_again(run, tmp_path):
    form = OrderForm("gtk3", tmp_path)
    result = run(
        f"""
        apps: {{form: {form.app}}}
        steps:
          - {{act: menu, value: [File, Export, As XML]}}
        finally:
          - {{act: click, target: Save all}}
        """
    )
    assert result.status == "failed"
    assert '"As CSV", "As PDF"' in str(result.error)
    assert (form.received("menu"), form.received("click")) == ([], ["Save all"])


def test_menus_open_from_a_button_and_from_a_right_click(run, ledger, tmp_path):
    result = run(ledger.recipe("- {act: menu, value: [More, Export]}"))
    assert ledger.received("click") == ["Export"], str(result.error)

    form = OrderForm("qt", tmp_path)
    result = run(
        f"""
        apps: {{form: {form.app}}}
        steps:
          - {{act: fill, fields: {{Customer: Acme, City: Lyon}}}}
          - {{act: click, target: {{label: City}}, button: right}}
          - {{act: menu, value: [Select All]}}
          - {{act: press, value: Delete}}
          - {{act: click, target: Save}}
        """
    )
    assert form.saved() == [{"customer": "Acme"}], str(result.error)


def test_no_click_is_lost_to_a_list_of_completions(run, ledger):
    steps = """
        - {act: fill, target: Payee, value: Kes}
        - {act: click, target: Book}
        - {act: type, target: Payee, value: t, expect: Kestrel Freight}
        - {act: click, target: Quit, timeout: 500ms}
        """
    result = run(ledger.recipe(steps, env={"CAPTIONS": "Payee"}))
    assert "would only close it" in result.error.message
    assert ledger.received("click") == ["Book"]


def test_only_a_double_click_opens_a_row(run, ledger):
    steps = """
        - for_each: [1, 2, 3]
          as: n
          steps:
            - {act: click, target: {role: cell, name: Entry 28}}
            - {act: click, target: {role: cell, name: "Entry {{ n }}"}, clicks: 2}
        """
    result = run(ledger.recipe(steps))
    assert ledger.received("open") == ["Entry 1", "Entry 2", "Entry 3"], str(result.error)


def test_chromium_is_driven_as_a_native_app(run, tmp_path):
    form = OrderForm("html", tmp_path)
    page = json.loads(form.app)
    launch = [
        shutil.which("chromium") or "google-chrome",
        *("--force-renderer-accessibility", "--no-sandbox", "--no-first-run", "--disable-gpu"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        *("--window-size=1300,850", "--app={{ address }}"),
    ]
    (tmp_path / "native.yaml").write_text(
        f"""
        version: 1
        inputs: {{address: {{}}}}
        apps: {{native: {json.dumps({"launch": launch, "startup": "90s"})}}}
        timeout: 30s
        steps:
          - act: fill
            app: native
            fields: {{Customer: Zoë 東京, Password: pass, City: Lyon, Urgent: true, Currency: Yen}}
          - app: native
            steps:
              - {{act: click, target: Accept terms}}
              - {{act: click, target: {{role: row, has: INV-057}}}}
              - {{act: click, target: Save, expect: {{text: "Status: Saved 1"}}}}
        """
    )
    result = run(
        f"""
        apps: {{page: {json.dumps(page)}}}
        steps:
          - {{observe: {{role: window}}, read: url, as: address}}
          - {{use: native.yaml, with: {{address: "{{{{ address }}}}"}}}}
        """
    )
    assert result.status == "passed", str(result.error)
    assert form.received("click") == ["Accept terms"]
    typed = {"customer": "Zoë 東京", "password": "pass", "city": "Lyon"}
    chosen = {"urgent": True, "currency": "Yen", "scrolled": True, "invoice": "INV-057"}
    assert form.saved() == [typed | chosen]


TWO_ALIKE = """
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

def pay(button):
    with open("paid.txt", "a") as file:
        print(button.get_label(), file=file)

for label in ("Pay North", "Pay South"):
    window, button = Gtk.Window(title="Invoice"), Gtk.Button(label=label)
    button.connect("clicked", pay)
    window.add(button)
    window.set_default_size(300, 200)
    window.move(100, 100)
    window.show_all()
Gtk.main()
"""


def test_a_click_is_not_sent_to_a_window_that_only_looks_like_the_targets(run, tmp_path):
    (tmp_path / "app.py").write_text(TWO_ALIKE)
    result = run(f"""
        apps: {{app: {{launch: {json.dumps([str(toolkit_python()), "app.py"])}}}}}
        steps:
          - {{act: click, target: Pay South, expect: {{file: paid.txt}}}}
          - {{act: click, target: Pay North, timeout: 2s}}
    """)
    assert (tmp_path / "paid.txt").read_text() == "Pay South\n"
    assert result.status == "failed"
    assert "cannot be told from one of the same title" in str(result.error)
