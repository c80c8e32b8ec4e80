import json
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from runner.base.errors import NeedsHuman
from runner.base.secrets import Secrets
from runner.display.factory import open_desktop
from runner.engine.actions import send
from runner.engine.actions.requests import ActionRequest, TargetCandidate
from runner.engine.options import Options
from runner.evidence.events import GuardDecided
from runner.process.supervisor import Supervisor
from runner.session.compiling import compile_file
from runner.session.lifecycle import open_run
from runner.steps.use import apps_of
from runner.steps.verbs import VERBS
from runner.ui.actions import Action
from runner.ui.keys import parse_chord
from runner.ui.targets import Target
from tests.conformance.order_form import toolkit_python
from tests.engine.conftest import app, play  # noqa: F401
from tests.support.waiting import soon

# `tell` returns once the server has the text.
TELL = """<script>function tell(text) {
  const request = new XMLHttpRequest();
  request.open("POST", "/told", false);
  request.send(text);
}</script>"""
ACCOUNT_PAGE = """<title>Account</title>
<style>input, p {color: #0f0; font: bold 20px sans-serif; width: 500px}</style>
<label>Password <input id="password" type="password"></label><br>
<label>Token <input id="token"></label>
<p id="echo"></p><p id="encoded"></p>
<button onclick="
  tell(password.value);
  echo.textContent = 'Hello ' + (token.value = password.value);
  encoded.textContent = btoa(unescape(encodeURIComponent('me:' + password.value)));
  document.title = password.value;
  history.pushState(0, '', '?' + new URLSearchParams({key: password.value}));
">Sign in</button>
<button onclick="tell(this.textContent)">Dropbox</button>
<button onclick="tell(this.textContent)">Sendgrid</button>
<button onclick="tell(this.textContent)">Delete account</button>
"""


class Account:
    """One small app, in a browser or in GTK. `entry` is its line under `apps`."""

    def __init__(self, toolkit, site, record):
        self.toolkit, self._site, self._record = toolkit, site, record
        site.pages["/"] = TELL + ACCOUNT_PAGE
        record.touch()
        if toolkit == "html":
            self.entry = json.dumps({"url": site.url})
        else:
            script = Path(__file__).with_name("account_app.py")
            command = [toolkit_python(), script, toolkit[-1], record]
            self.entry = json.dumps({"launch": command}, default=str)

    def received(self):
        posted = [post.body.decode() for post in self._site.posts]
        return posted + self._record.read_text(encoding="utf-8").splitlines()


@pytest.fixture
def account(request, site, tmp_path_factory):
    record = tmp_path_factory.mktemp("app") / "received.txt"
    return Account(getattr(request, "param", "gtk3"), site, record)


@pytest.fixture
def supervisor():
    with Supervisor() as made:
        yield made


@pytest.fixture
def desk(supervisor, monkeypatch):
    """A private desktop that plays the person's own."""
    with open_desktop("private", supervisor, soon()) as made:
        for name in ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
            monkeypatch.setenv(name, made.env[name])
        yield made


class Model:
    """Sends what a model might choose through `send`, as a goal does."""

    def __init__(self, context, events):
        self.context, self._events = context, events

    def find(self, target):
        context = self.context
        [element] = context.driver.find(Target.from_data(target), context.deadline()).elements
        return element

    def ref(self, target):
        return TargetCandidate(element=self.find(target), chosen_by="model")

    def point(self, target):
        """The same element, by a coordinate in the window."""
        box, window = self.find(target).box, self.find({"role": "window"})
        x, y, width, height = window.box
        at = (box.x + box.width / 2 - x) / width, (box.y + box.height / 2 - y) / height
        return TargetCandidate(element=window, at=at, chosen_by="model")

    def tries(self, verb, aim=None, *, to=None, keys=(), by="model", **action):
        """The rule that refused it, or None if it was sent."""
        action = Action(verb=verb, chords=tuple(map(parse_chord, keys)), **action)
        aims = (aim,) if aim else ()
        request = ActionRequest(
            verb=VERBS[verb], build=lambda _: action, candidates=aims, to=to, chosen_by=by
        )
        try:
            send.send(self.context, request)
        except NeedsHuman:
            return [event for event in self._events if isinstance(event, GuardDecided)][-1].rule
        return None


@pytest.fixture
def model_on(write, hosts):
    def start(entry, **options):
        plan = compile_file(write(f"apps: {{it: {entry}}}\nsteps: [{{set: {{a: b}}}}]"))
        events, options = [], Options(screens="none", **options)
        session = stack.enter_context(open_run(plan, options, hosts, Secrets(), [events.append]))
        session.start({})
        context = session.root_context()
        apps = stack.enter_context(apps_of(plan, context.scope, session.run, {}))
        return Model(replace(context, apps=apps, app=apps["it"]), events)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def model_on_page(model_on, site):
    def start(html, **options):
        site.pages["/"] = TELL + html
        return model_on(json.dumps({"url": site.url}), **options)

    return start
