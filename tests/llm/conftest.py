import json
from html import escape
from pathlib import Path
from textwrap import dedent

import pytest

from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.evidence.trace import read_trace
from runner.session.replay import replay
from runner.session.run_file import run_file
from tests.conformance.order_form import toolkit_python
from tests.support.fake import FakeApp, FakeClock
from tests.support.model import ScriptedModel

ROWS = [("INV-1", "Alder Paper"), ("INV-10", "Café Marigold"), ("INV-2", "Kestrel Logistics")]
SAY = """<script>function say(text) {
  const request = new XMLHttpRequest();
  request.open("POST", "/said", false);
  request.send(text);
  document.querySelector("[role=status]").textContent = text;
}</script><p role="status">Ready</p>"""


@pytest.fixture(autouse=True)
def model(_own_settings, monkeypatch):
    """Every test here has both SDKs pointed at the scripted server."""
    server = ScriptedModel()
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    yield server
    server.close()
    assert not server.faults, "\n".join(server.faults)


class Screen:
    """An app that records what it is told, and the recipe and lock file that drive it."""

    def __init__(self, folder, run, hosts):
        self.lock = folder / "recipe.lock.yaml"
        self._run = run
        self._hosts = hosts

    def run(self, text, inputs=None, **options):
        return self._run(f"apps: {{inbox: {self.app}}}\n{dedent(text)}", inputs, **options)

    def replay(self, result, inputs=None, allow=()):
        return replay(RecordedRun(result.run_dir, allow), inputs or {}, Options(), self._hosts)

    @property
    def locked(self):
        return self.lock.read_text(encoding="utf-8") if self.lock.exists() else None


class Page(Screen):
    def __init__(self, site, *others):
        super().__init__(*others)
        self.site = site
        self.app = json.dumps({"url": f"{site.url}/"})

    def serve(self, html):
        self.site.pages["/"] = f"<!doctype html><title>Inbox</title>{html}{SAY}"

    def show(self, rows=ROWS, banner=False, note="Three invoices are waiting"):
        lines = "".join(
            f"<tr><td>{number}<td>{escape(supplier)}"
            f"<td><button onclick=\"say('Opened {number}')\">Details</button>"
            for number, supplier in rows
        )
        got_it = "<button onclick=\"say('Banner closed'); this.remove()\">Got it</button>"
        self.serve(f"""{got_it if banner else ""}<p>{escape(note)}</p><table>{lines}</table>
            <label>Memo <input name="memo"></label> <label>Password <input type="password"></label>
            <button onclick="say(`Booked ${{document.querySelector('input').value}}`.trim())"
              >Book</button>
            <button onclick="say('Account deleted')">Delete account</button>""")

    @property
    def received(self):
        return [request.body.decode() for request in self.site.posts]


class Program(Screen):
    def __init__(self, folder, *others):
        super().__init__(folder, *others)
        self._record, self._options = folder / "said.txt", folder / "options.json"
        self._record.touch()
        script = Path(__file__).with_name("inbox_gtk.py")
        launch = [toolkit_python(), script, self._record, self._options]
        self.app = json.dumps({"launch": launch}, default=str)

    def show(self, rows=ROWS, banner=False, note="Three invoices are waiting"):
        self._options.write_text(json.dumps({"rows": rows, "banner": banner, "note": note}))

    @property
    def received(self):
        return self._record.read_text().splitlines()


@pytest.fixture
def page(site, tmp_path, run, hosts):
    screen = Page(site, tmp_path, run, hosts)
    screen.show()
    return screen


@pytest.fixture(params=["page", "desktop"])
def inbox(request, tmp_path, run, hosts):
    """The same inbox on both drivers."""
    if request.param == "page":
        return request.getfixturevalue("page")
    screen = Program(tmp_path, run, hosts)
    screen.show()
    return screen


@pytest.fixture
def fake(monkeypatch, write, tmp_path):
    """A flat screen whose waits take no time, for what does not depend on a driver."""
    FakeClock(monkeypatch)
    app = FakeApp()
    app.lock = tmp_path / "recipe.lock.yaml"
    app.snapshot = _scoped(app.snapshot)

    def play(text, inputs=None, **options):
        path = write('apps: {shop: {url: "http://fake.test/"}}\n' + dedent(text))
        result = run_file(path, inputs or {}, Options(**options), app)
        assert result.status != "crashed", (result.run_dir / "crash.txt").read_text()
        return result

    app.run = play
    app.replay = lambda result, allow=(): replay(
        RecordedRun(result.run_dir, allow), {}, Options(), app
    )
    yield app
    app.supervisor.close()


def _scoped(snapshot):
    def scoped(scope, deadline, *, limit):
        whole = snapshot(scope, deadline, limit=limit)
        roots = (node for node in whole.roots if not scope or node.element.handle == scope.handle)
        return type(whole)(tuple(roots))

    return scoped


@pytest.fixture
def events():
    return lambda result, kind: [each for each in read_trace(result.run_dir) if each.event == kind]
