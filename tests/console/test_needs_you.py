"""Answering and settling in a real browser, judged by the ledger and the application."""

import base64
import io
import json
import re
from pathlib import Path

from PIL import Image

from tests.conformance.order_form import toolkit_python
from tests.console.conftest import audited, confirm, press
from tests.support.waiting import eventually

MARKUP = "<img src=x onerror=alert(1)> & Co"
PAY_ONCE = """
inputs: {payee: {}}
steps:
  - once: pay-{{ payee }}
    steps:
      - {act: fill, target: Payee, value: "{{ payee }}"}
      - {act: click, target: Pay, commit: true, expect: Paid, timeout: 3s}
"""
PUZZLE = """<body style="margin:0"><form method=post action=/solved>
<input name=word aria-label=Word style="position:absolute;left:100px;top:100px;width:200px">
<input name=slid type=range value=0 style="position:absolute;left:100px;top:200px;width:200px">
<input name=pin type=password value=1234 style="position:absolute;left:400px;top:40px;height:40px">
<button style="position:absolute;left:100px;top:300px;width:200px">Go</button></form>"""


def states(cli):
    return {row["key"]: row["state"] for row in json.loads(cli("ledger", "--json").stdout)}


def point(page, x, y, size):
    """Where a point of the application's screen is on the console's page."""
    picture = page.get_by_alt_text("The application's screen")
    picture.scroll_into_view_if_needed()
    box = picture.bounding_box()
    return box["x"] + box["width"] * x / size[0], box["y"] + box["height"] * y / size[1]


def test_keys_are_settled_from_their_evidence(page, console, run, cli, site, bank, tmp_path):
    for payee in (MARKUP, "Delta"):
        assert run(bank + PAY_ONCE, {"payee": payee}).status == "uncertain"
    first, second = (page.locator("section", has_text=f"pay-{each}") for each in (MARKUP, "Delta"))
    first.get_by_role("cell", name=MARKUP, exact=True).wait_for()
    pictures = first.get_by_role("img")
    assert pictures.evaluate_all("all => all.map(each => each.alt)")[0] == "Before"
    assert pictures.count() >= 2
    eventually(lambda: pictures.evaluate_all("all => all.every(each => each.naturalWidth > 99)"))
    stale = second.locator("[name=key]").input_value()

    assert not first.get_by_role("button", name="It is there").is_visible()
    confirm(first, "Done…", "It is there")
    page.get_by_text("Settled as done").wait_for()
    confirm(second, "Not done…", "It is not there")
    page.get_by_text("Nothing needs you").wait_for()
    assert [(line["state"], line["route"]) for line in audited(tmp_path, "resolve")] == [
        ("done", "console"),
        ("released", "console"),
    ]

    assert run(bank + PAY_ONCE, {"payee": MARKUP}).skipped
    assert run(bank + PAY_ONCE, {"payee": "Delta"}).status == "uncertain"
    assert [post.form["payee"] for post in site.posts] == [MARKUP, "Delta", "Delta"]
    # A page that was left open speaks of the first attempt, and cannot release the second.
    assert console.request("settle", {"key": stale, "found": "not_done"})[0] == 409
    assert states(cli) == {f"pay-{MARKUP}": "done", "pay-Delta": "uncertain"}


def test_each_workers_question_is_answered_by_keyboard(page, cli, write, site, tmp_path):
    write(f"""
        inputs: {{payee: {{}}}}
        apps: {{bank: {{api: "{site.url}/"}}}}
        steps:
          - ask_human: "Account for {{{{ payee }}}}?"
            choices: [Office, "{MARKUP}"]
            as: account
          - {{ask_human: "Code for {{{{ payee }}}}?", secret: true, as: code}}
          - act: request
            method: POST
            value: pay
            form: {{payee: "{{{{ payee }}}}", account: "{{{{ account }}}}", code: "{{{{ code }}}}"}}
    """)
    (tmp_path / "rows.csv").write_text("payee\nAcme\nDelta\n")
    batch = cli.start("run", "recipe.yaml", "--each=rows.csv", "--jobs=2", "--ask=console")
    page.get_by_text("Account for Acme").wait_for()
    for payee, account in (("Delta", MARKUP), ("Acme", "Office")):
        card = page.locator("section", has_text=f"Account for {payee}")
        card.get_by_role("button", name=account).press("Enter")
        answer = page.locator("section", has_text=f"Code for {payee}").get_by_label("Answer")
        answer.fill(f"Kq7-{payee}-ü")
        # What is being typed outlasts the page's refreshing.
        for _ in range(2):
            page.wait_for_event("response", lambda reply: reply.request.resource_type == "fetch")
        with page.expect_navigation():
            answer.press("Enter")
    assert batch.wait(120) == 0
    assert [tuple(post.form.values()) for post in site.posts] == [
        ("Delta", MARKUP, "Kq7-Delta-ü"),
        ("Acme", "Office", "Kq7-Acme-ü"),
    ]
    stored = [path.read_bytes() for path in (tmp_path / ".recipe").rglob("*") if path.is_file()]
    assert not any(b"Kq7-" in content for content in stored)
    assert list((tmp_path / ".recipe/live").iterdir()) == []


def test_only_a_takeover_lets_a_person_reach_a_hidden_browser(page, console, cli, write, site):
    site.pages["/"] = PUZZLE
    size = (640, 400)
    write(f"""
        apps: {{site: {{url: "{site.url}/", viewport: {list(size)}}}}}
        steps:
          - expect: Go
          - ask_human: Ready?
          - {{ask_human: Solve the puzzle, takeover: true, expect: Received}}
    """)
    running = cli.start("run", "recipe.yaml", "--ask=console")
    page.get_by_text("Ready?").wait_for()
    page.goto("live")
    page.get_by_alt_text("The application's screen").wait_for()
    address = page.locator(".screen").evaluate("screen => ({...screen.dataset})")
    click_go = json.dumps({"at": [0.3, 0.775]})
    assert console.request("input", address | {"input": click_go})[0] == 409
    # Frames keep coming, and one that is still loading draws nothing.
    shown = page.wait_for_function("""() => {
        const picture = document.querySelector(".screen img");
        if (!picture.complete) return null;
        const canvas = Object.assign(document.createElement("canvas"), {width: 640, height: 400});
        canvas.getContext("2d").drawImage(picture, 0, 0);
        return canvas.toDataURL().split(",")[1];
    }""").json_value()
    red, green, blue, _ = Image.open(io.BytesIO(base64.b64decode(shown))).getpixel((450, 60))
    assert min(red, blue) > 220 and green < 40, "the password field is not blanked"

    page.get_by_role("link", name="needs you", exact=True).click()
    press(page, "Yes, go on")
    page.locator(".in-hand img").wait_for()
    page.mouse.click(*point(page, 200, 110, size))
    page.keyboard.type("Grüße 7x")
    page.keyboard.press("Backspace")
    page.mouse.move(*point(page, 110, 210, size))
    page.mouse.down()
    page.mouse.move(*point(page, 340, 210, size))
    page.mouse.up()
    assert site.posts == []
    page.mouse.click(*point(page, 200, 310, size))
    press(page, "Done, hand it back")
    assert running.wait(120) == 0, running.stderr.read()
    assert [post.form for post in site.posts] == [{"word": "Grüße 7", "slid": "100", "pin": "1234"}]


def test_a_takeover_reaches_a_hidden_desktop(page, cli, write, tmp_path):
    saved = tmp_path / "typed.txt"
    launch = [toolkit_python(), str(Path(__file__).with_name("note_gtk.py")), str(saved)]
    write(f"""
        apps: {{note: {{launch: {json.dumps(launch)}}}}}
        steps: [{{ask_human: Write the note, takeover: true}}]
    """)
    running = cli.start("run", "recipe.yaml", "--ask=console")
    page.locator(".in-hand img").wait_for()
    page.mouse.click(*point(page, 1, 1, (2, 4)))
    page.keyboard.type("Zürich")
    page.mouse.click(*point(page, 1, 3, (2, 4)))
    press(page, "Done, hand it back")
    assert running.wait(120) == 0, running.stderr.read()
    assert saved.read_text() == "Zürich"


def test_a_killed_run_leaves_no_question_and_a_stopped_console_says_so(page, console, cli, write):
    write("steps: [{ask_human: Go on?}]")
    for is_last in (False, True):
        running = cli.start("run", "recipe.yaml", "--ask=console")
        page.get_by_text("Go on?").wait_for()
        if not is_last:
            running.kill()
            page.get_by_text("Nothing needs you").wait_for()
    assert re.match(r"\(1\) Needs you", page.title())
    console.process.terminate()
    page.get_by_text("The console does not answer").wait_for()
    assert page.get_by_role("button", name="Yes, go on").is_disabled()
    assert running.poll() is None
