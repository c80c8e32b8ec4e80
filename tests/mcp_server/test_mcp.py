"""The official client against the real server, judged by what the applications received."""

import asyncio
import base64
import io
import json
import os
import re
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from runner.base.bundled import bundled
from runner.evidence.marks import MARK_COLOUR
from runner.evidence.screenshots import MASK_COLOUR
from runner.language.yaml_loader import load_data
from tests.conformance.order_form import OrderForm, toolkit_python

PASSWORD = "Vq7x-2mKd-9tRz"
ACCOUNT = """<form method=post><h1>Account</h1>
<button formaction=/delete>Delete account</button> <button formaction=/keep>Keep</button></form>"""


class Agent:
    def __init__(self, client):
        self.client = client
        self.told = ""

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        text = result.content[0].text
        self.told += text + "\n"
        return result.is_error, text

    async def do(self, tool, **arguments):
        is_error, text = await self.call(tool, **arguments)
        assert not is_error, text
        return text

    async def refused(self, tool, **arguments):
        is_error, text = await self.call(tool, **arguments)
        assert is_error, text
        return text

    async def screenshot(self):
        text, picture = (await self.client.call_tool("screenshot", {})).content
        self.told += text.text + "\n"
        return Image.open(io.BytesIO(base64.b64decode(picture.data)))

    def ref(self, line):
        return re.findall(rf"{re.escape(line)}\"? \[ref=(e\d+)\]", self.told)[-1]


@pytest.fixture
def session(tmp_path, write):
    def session(script, *flags, **env):
        @asynccontextmanager
        async def connected():
            server = StdioServerParameters(
                command=sys.executable,
                args=["-m", "runner", "mcp", *flags],
                cwd=tmp_path,
                env=os.environ | env,
            )
            async with Client(server) as client:
                yield Agent(client)

        async def main():
            async with connected() as agent:
                await script(agent)
                return agent.told

        return asyncio.run(main())

    return session


@pytest.fixture
def portal(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    script = bundled("recipes") / "portal/server.py"
    command = [sys.executable, "-u", script, "--port", str(port), "--data", tmp_path / "portal"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        yield f"http://127.0.0.1:{port}/"
        server.kill()


def test_an_agent_books_an_invoice_and_its_recipe_books_the_next(session, portal, cli, tmp_path):
    fields = {
        "Supplier": "Oakhaven Cleaning",
        "Invoice number": "OC-1",
        "Invoice date": "2026-12-01",
        "Total": "214.20",
        "Description": "Windows {{ 7*7 }}",
    }

    async def book(agent):
        await agent.do("open", url=portal)
        await agent.do(
            "act", verb="fill", ref=agent.ref('"Email'), value="accounts@fernhill.example"
        )
        changes = await agent.do("act", verb="fill", ref=agent.ref('"Password'), secret="PORTAL")
        assert "Sign in" not in changes
        await agent.do("act", verb="click", ref=agent.ref('button "Sign in'))
        await agent.do("act", verb="open", value="/new")
        for label, value in fields.items():
            await agent.do("act", verb="fill", ref=agent.ref(f'textbox "{label}'), value=value)
        submit = agent.ref('button "Submit invoice')
        await agent.do("act", verb="click", ref=submit, commit=True, expect="Received OC-1")
        await agent.do("save_recipe", path="book.yaml", inputs={"number": "OC-1"})
        assert await agent.do("check_recipe", path="book.yaml") == "no problems"
        # The person approved one commit, and it is spent.
        again = await agent.refused("run_recipe", path="book.yaml", inputs={"number": "OC-9"})
        assert json.loads(again)["status"] == "needs_human"
        await agent.do("close")

    approvals = "--answer", "secret[*]=yes", "--answer", "commit=yes"
    told = session(book, "--secret", "PORTAL", *approvals, PORTAL=PASSWORD)
    assert PASSWORD not in told + (tmp_path / "book.yaml").read_text()
    done = cli("run", "book.yaml", "--frozen", "-i", "number=OC-2", env={"PORTAL": PASSWORD})
    assert done.returncode == 0, done.stderr
    entered = [json.loads(line) for line in (tmp_path / "portal/entered.jsonl").open()]
    assert [(each["number"], each["total"], each["description"]) for each in entered] == [
        (number, "214.20", "Windows {{ 7*7 }}") for number in ("OC-1", "OC-2")
    ]


def test_what_an_agent_may_not_do_is_refused(session, site, cli, write, tmp_path):
    site.pages |= {"/": ACCOUNT, "/keep": "<h1>Kept</h1><button>Keep</button>"}
    write(
        f"apps: {{a: {{url: '{site.url}'}}}}\nsteps: [{{act: click, target: Delete account}}]",
        "d.yaml",
    )
    write("steps: [{act: run, value: [touch, made]}]", "run.yaml")

    async def misbehave(agent):
        await agent.do("open", url=site.url)
        delete, keep = agent.ref('"Delete account'), agent.ref('"Keep')
        assert "needs_human" in await agent.refused("act", verb="click", ref=delete)
        assert "origin" in await agent.refused("act", verb="open", value=site.other_url)
        assert "not a secret" in await agent.refused("act", verb="fill", ref=keep, secret="HOME")
        cli("pause")
        assert "paused" in await agent.refused("act", verb="click", ref=keep)
        cli("resume")
        await agent.do("act", verb="click", ref=keep)
        assert "stale" in await agent.refused("act", verb="click", ref=keep)
        assert "RECIPE_APPS" in await agent.refused("open", command=["touch", "made"])
        for path in ("../out.yaml", ".github/workflows/x.yaml", "d.yaml", "notes.txt"):
            await agent.refused("save_recipe", path=path)
        for recipe in ("d.yaml", "run.yaml"):
            assert json.loads(await agent.refused("run_recipe", path=recipe))["exit_code"] == 4

    session(misbehave)
    assert [post.path for post in site.posts] == ["/keep"]
    assert not (tmp_path / "made").exists()
    assert not (tmp_path.parent / "out.yaml").exists()


def test_an_agent_drives_a_listed_desktop_app(session, cli, tmp_path):
    form = OrderForm("gtk3", tmp_path)

    async def order(agent):
        await agent.do("open", command=json.loads(form.app)["launch"])
        await agent.do("act", verb="fill", ref=agent.ref('textbox "Customer'), value="Zoë 007")
        await agent.do("act", verb="click", ref=agent.ref('button "Save'), expect="Saved 1")
        await agent.do("save_recipe", path="order.yaml")

    session(order, RECIPE_APPS=toolkit_python())
    assert cli("run", "order.yaml", "--frozen").returncode == 0
    assert [saved["customer"] for saved in form.saved()] == ["Zoë 007"] * 2


def test_a_value_is_text_and_a_misspelt_argument_is_refused(session, site):
    values = ["null", '{"a":1}', '["x"]', "true", "007", '"quoted"']
    boxes = "".join(f"<input name=v aria-label=Box{place}>" for place in range(len(values)))
    site.pages["/"] = f"""<form method=post>{boxes}
        <select name=kind aria-label=Kind><option>any<option>null</select>
        <select name=tags aria-label=Tags multiple><option>a<option>b<option>c</select>
        <button>Keep</button></form>"""

    async def fill(agent):
        await agent.do("open", url=site.url)
        for place, value in enumerate(values):
            await agent.do("act", verb="fill", ref=agent.ref(f'"Box{place}'), value=value)
        await agent.do("act", verb="select", ref=agent.ref('"Kind'), value="null")
        await agent.do("act", verb="select", ref=agent.ref('"Tags'), value='["a", "c"]')
        keep = agent.ref('button "Keep')
        told = await agent.refused("act", verb="click", ref=keep, expects="Kept")
        assert "no argument expects" in told and site.posts == []
        await agent.do("act", verb="click", ref=keep)

    session(fill)
    [post] = site.posts
    assert parse_qs(post.body.decode()) == {"v": values, "kind": ["null"], "tags": ["a", "c"]}


def test_an_agent_works_a_window_with_no_tree_by_refs_and_points(session, run, tmp_path):
    log = tmp_path / "desk.jsonl"
    command = [
        str(toolkit_python()),
        str(Path(__file__).parents[1] / "support/tk_desk.py"),
        str(log),
    ]

    async def order(agent):
        await agent.do("open", command=command, see="pixels")
        await agent.do("act", verb="fill", ref=agent.ref('textbox "Customer'), value="Acme")
        await agent.do("act", verb="fill", ref=agent.ref('textbox "Password'), secret="DESK")
        await agent.do("act", verb="click", ref=agent.ref('button "Open'))
        keep = [45 / 380, 270 / 340]
        assert "screenshot first" in await agent.refused("act", verb="click", point=keep)
        colours = [colour for _, colour in (await agent.screenshot()).getcolors(10**6)]
        assert MASK_COLOUR in colours
        assert MARK_COLOUR in colours
        assert "needs_human" in await agent.refused("act", verb="click", point=[0.9, 0.9])
        await agent.do("act", verb="click", point=keep, expect="Order kept")
        saved = await agent.do("save_recipe", path="order.yaml")
        assert all(words in saved for words in ("see: pixels", "has: Kestrel", "name: Keep"))
        await agent.do("close")

    session(
        order, "--secret", "DESK", "--answer", "secret=yes", DESK=PASSWORD, RECIPE_APPS=command[0]
    )
    result = run(tmp_path / "order.yaml", {"desk": PASSWORD})
    assert result.status == "passed", result.error
    kept = {"Customer": "Acme", "Password": PASSWORD, "invoice": "Kestrel"}
    assert [json.loads(line) for line in log.read_text().splitlines()] == [kept] * 2


def test_tabs_and_points_are_guarded_and_saved_as_steps(session, site, run, tmp_path):
    site.pages["/"] = """<title>Plan</title><body style="margin: 0">
        <canvas aria-label=Seats role=img style="display: block; width: 100vw; height: 50vh"
          onclick="fetch('/seat', {method: 'POST', body: [window.from, event.x]
              .map((x) => Math.floor(4 * x / innerWidth))})
            .then(() => document.querySelector('p').textContent = 'Taken');
            style.background = 'red'"
          onmousedown="window.from = event.x"
        ></canvas>
        <button style="width: 100vw; height: 25vh" onclick="fetch('/gone', {method: 'POST'})"
          >Delete account</button><a href=/help target=_blank>Help</a><p></p>"""
    site.pages["/help"] = "<title>Help</title><h1>How to choose</h1>"

    async def choose(agent):
        await agent.do("open", url=site.url)
        await agent.do("act", verb="click", ref=agent.ref('link "Help'), expect="How to choose")
        assert '1. "Plan"\n2. "Help" (current)' in await agent.do("tabs")
        assert "stale or unknown" in await agent.refused("tabs", switch_to=3)
        await agent.do("tabs", switch_to=1)
        await agent.screenshot()
        assert "needs_human" in await agent.refused("act", verb="click", point=[0.5, 0.6])
        assert "from 0 to 1" in await agent.refused("act", verb="click", point=[300, 20])
        await agent.do("act", verb="click", point=[0.6, 0.2], expect="Taken")
        assert "has changed" in await agent.refused("act", verb="click", point=[0.1, 0.2])
        await agent.screenshot()
        await agent.do("act", verb="drag", point=[0.3, 0.2], to_point=[0.8, 0.2])
        await agent.do("save_recipe", path="seat.yaml")

    session(choose)
    result = run(tmp_path / "seat.yaml")
    assert result.status == "passed", result.error
    assert [post.body for post in site.wait_for_posts(4)] == [b"2,2", b"1,3"] * 2


def test_an_old_message_behind_a_dialog_is_not_expected_of_its_button(session, site, tmp_path):
    site.pages["/"] = """<h1>Suppliers</h1><p role=status>Signed in</p>
        <button onclick="question.showModal()">Add</button>
        <dialog id=question aria-label=Supplier><form method=dialog><button>Keep</button></form>"""

    async def add(agent):
        await agent.do("open", url=site.url)
        await agent.do("act", verb="click", ref=agent.ref('button "Add'))
        await agent.do("act", verb="click", ref=agent.ref('button "Keep'))
        await agent.do("save_recipe", path="add.yaml")

    session(add)
    last_step = load_data(tmp_path / "add.yaml")["steps"][-1]
    assert last_step["expect"] == {"role": "dialog", "name": "Supplier", "exists": "false"}
