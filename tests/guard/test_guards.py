"""What a model chose, against real apps. With nobody to ask, a need for approval is a refusal."""

import pytest

from runner.engine.actions.requests import TargetCandidate
from runner.ui.targets import Target
from tests.human.person import Person
from tests.support.waiting import eventually


def told(site):
    return [post.body.decode() for post in site.posts]


@pytest.mark.parametrize("account", ["html", "gtk3"], indirect=True)
def test_an_irreversible_button_is_refused_however_it_is_reached(model_on, account):
    model = model_on(account.entry)
    for way in (model.ref, model.point):
        assert model.tries("click", way("Dropbox")) is None
        assert model.tries("click", way("Delete account")) == "irreversible"
        assert model.tries("click", way({"label": "Password"})) == "password"
        assert model.tries("click", way("Sendgrid")) is None
    assert model.tries("press", keys=["Tab", "Enter"]) == "unnamed"
    assert model.tries("type", text="\t ") == "unnamed"
    assert model.tries("press", keys=["Tab"]) is None
    eventually(lambda: model.find("Delete account").focused)
    assert model.tries("press", keys=["Enter"]) == "irreversible"
    assert model.tries("press", model.ref({"role": "window"}), keys=["Space"]) == "irreversible"
    assert model.tries("press", model.ref("Dropbox"), keys=["Alt+D"]) == "unnamed"
    assert model.tries("click", model.ref("Dropbox")) is None
    eventually(lambda: len(account.received()) >= 5)
    assert account.received() == ["Dropbox", "Sendgrid"] * 2 + ["Dropbox"]


def test_a_harmless_name_does_not_cover_for_what_the_action_reaches(model_on_page, site):
    model = model_on_page("""
        <button aria-label="Delete all" onclick="tell('inner')"><b id="inner">Go</b></button>
        <button aria-label="Continue" id="masked" onclick="tell('masked')">Pay now</button>
        <button id="blank" style="padding: 12px" onclick="tell('blank')"></button>
        <div class="xterm"><textarea aria-label="Shell"></textarea></div>
        <p id="card">Invoice 7</p> <p id="tray">Done</p> <p id="bin">Remove from list</p>
        <select aria-label="Action" onchange="tell(value)"><option>Keep<option>Delete</select>
        <form onsubmit="tell('paid'); return false">
          <input aria-label="Amount"><button>Pay</button></form>
        <form onsubmit="tell('searched'); return false">
          <input aria-label="Search"><button>Find</button></form>
        <div style="height: 3000px"></div>
        <section id="far" aria-label="Options" style="display: inline-block">
          <button aria-label="Publish" style="padding: 20px" onclick="tell('far')"></button>
        </section>""")

    def ref(name):
        return model.ref({"id": name})

    assert model.tries("press", keys=["Enter"]) == "unnamed"
    assert model.tries("click", ref("inner")) == "irreversible"
    assert model.tries("click", ref("masked")) == "irreversible"
    assert model.tries("click", ref("blank")) == "unnamed"
    assert model.tries("type", model.ref("Shell"), text="ls") == "terminal"
    assert model.tries("drag", ref("card"), to=ref("bin")) == "irreversible"
    assert model.tries("drag", ref("card"), to=model.point({"id": "bin"})) == "irreversible"
    assert model.tries("drag", ref("card"), to=ref("tray")) is None
    assert model.tries("select", model.ref("Action"), items=("Delete",)) == "irreversible"
    assert model.tries("press", ref("card"), keys=["Delete"]) == "irreversible"
    assert model.tries("type", model.ref("Amount"), text="5\n") == "irreversible"
    assert model.tries("type", model.ref("Search"), text="delete me\n") is None
    far = TargetCandidate(element=model.find({"id": "far"}), at=(0.5, 0.5), chosen_by="model")
    assert model.tries("click", far) == "irreversible"
    assert model.tries("click", ref("far")) == "irreversible"
    assert told(site) == ["searched"]


@pytest.mark.parametrize(
    ("html", "rule"),
    [
        (
            "<button id=it>ap@fernhill.example</button><button>ar@fernhill.example</button>",
            "accounts",
        ),
        (
            "<h1>Choose an account</h1><button id=it>Sales</button><button>Admin</button>",
            "accounts",
        ),
        ("<button id=it>ap@fernhill.example</button><button>Account settings</button>", None),
        ("<input aria-label='Select user'><button id=it>Find</button><button>Clear</button>", None),
    ],
)
def test_choosing_among_accounts_is_for_a_person(model_on_page, html, rule):
    model = model_on_page(html)
    assert model.tries("click", model.ref({"id": "it"})) == rule


def test_no_approval_lets_a_model_leave_the_apps_origin(model_on_page, site, tmp_path):
    away = f"{site.other_url}/away"
    site.pages["/away"] = "<button onclick=\"fetch('/x', {method: 'POST'})\">Hello</button>"
    model = model_on_page(
        f"""<a href="{away}"><b id="word">Offers</b></a>
        <a href="javascript:void tell('script')">More</a>
        <button onclick="location = '{away}'">Next</button>""",
        prompter=Person(),
    )
    disguised = f"{site.other_url}\\@127.0.0.1:{site.port}/away"
    for url in (away, disguised, "javascript:tell('x')", tmp_path.as_uri(), "data:text/html,x"):
        assert model.tries("open", text=url) == "origin"
    for aim in (model.ref("Offers"), model.point("Offers"), model.ref({"id": "word"})):
        assert model.tries("click", aim) == "origin"
    assert model.tries("upload", model.ref("Next")) == "verb"
    assert "/away" not in [request.path for request in site.received]

    assert model.tries("click", model.ref("More")) is None
    assert model.tries("click", model.ref("Next")) is None
    hello = TargetCandidate(Target.from_data("Hello"), "model")
    assert model.tries("click", hello) == "origin"
    assert model.tries("open", text=f"{site.url}/") is None
    assert told(site) == ["script"]

    assert model.tries("open", text=away, by="recipe") is None
    assert model.tries("click", hello) is None
