"""`inspect --recipe` and `record --recipe` start in a recipe's app, and take none of its steps."""

import pytest

from runner.authoring.recipe_app import RecipeApp
from runner.recorder.step_builder import StepBuilder
from runner.session.compiling import compile_text

TOKEN = "Kq8-vault-31xz"
RECIPE = """
    inputs:
      token: {secret: true, env: SHOP_TOKEN}
      base:
      invoice:
    apps:
      editor: {launch: [mousepad]}
      shop:
        url: "{{base}}/?token={{token}}"
        viewport: [900, 700]
        dismiss: [{role: button, name: Later, nth: 1}]
    steps:
      - {act: click, app: shop, target: "Pay {{ invoice }}"}
"""


def test_inspect_opens_the_app_with_its_inputs_and_hides_their_secrets(site, write, cli):
    site.pages["/"] = "<h1>Home</h1>"
    site.pages["/bills"] = f"<form method=post><button>Pay</button></form><a href=/>Key {TOKEN}</a>"
    arguments = "inspect", "--recipe", write(RECIPE), "-i", f"base={site.url}", "--json", "/bills"
    done = cli(*arguments, env={"SHOP_TOKEN": TOKEN})
    assert done.returncode == 0, done.stderr
    assert '"Pay"' in done.stdout
    assert TOKEN not in done.stdout + done.stderr
    assert site.received[0].query == {"token": TOKEN}
    assert site.posts == []


def test_a_recording_gets_a_copy_of_the_app_and_of_the_inputs_that_it_uses(write, tmp_path):
    app = RecipeApp.load(write(RECIPE), None, "/bills", lambda plan: {"invoice": "7"})
    builder = StepBuilder(app.draft, tmp_path, print)
    builder.start_at("http://shop.example/", app.page)
    builder.finish()
    plan = compile_text(app.draft.to_yaml(), tmp_path / "new.yaml")
    assert (list(plan.inputs), list(plan.apps)) == (["token", "base"], ["shop"])
    assert plan.inputs["token"].secret
    assert app.draft.steps == [{"act": "open", "value": "/bills"}]
    assert '"{{base}}/?token={{token}}"' in app.draft.to_yaml()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("inspect --recipe recipe.yaml", "input token has no value"),
        ("inspect --recipe recipe.yaml --app editor", 'has no web app "editor"'),
        ("inspect --app shop page.html", "go with --recipe"),
        ("inspect", "Missing argument"),
        ("record --recipe recipe.yaml -o .recipe/new.yaml", "must be in the same folder"),
    ],
)
def test_what_cannot_work_is_refused_before_a_page_opens(arguments, said, write, cli):
    write(RECIPE)
    done = cli(*arguments.split())
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
