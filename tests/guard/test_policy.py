import pytest

from runner.guard.irreversible_words import irreversible_word
from runner.guard.origins import belongs, origin
from tests.human.person import Person

PAY = """
steps:
  - {act: hover, target: Pay}
  - {act: click, target: Pay, id: pay, commit: true, expect: Paid}
"""
REMOVE = "steps: [{act: click, target: Remove, id: it}]"


@pytest.fixture(autouse=True)
def _shop(app):
    app.show("Pay")
    app.show("Remove")
    sent = app.send
    app.send = lambda action, at: (action.verb == "click" and app.show("Paid")) or sent(action, at)


def verbs(app):
    return [verb for verb, _, _ in app.received]


@pytest.mark.parametrize(
    "text", ["Delete", "RE-SEND", "pay_now", "Ｐａｙ", "De\u00adlete", "🗑️Remove"]
)
def test_an_irreversible_word_is_known_however_it_is_dressed(text):
    assert irreversible_word(text)


@pytest.mark.parametrize("text", ["Dropbox", "SendGrid", "PayPal", "Payee", "Deleted items", ""])
def test_a_part_of_a_word_is_not_the_word(text):
    assert not irreversible_word(text)


def test_the_words_can_be_added_to_and_taken_from(monkeypatch):
    monkeypatch.setenv("RECIPE_IRREVERSIBLE", "Löschen, close account,,削除, -send, a.*")
    texts = ["Alles LÖSCHEN", "Close  account", "全て削除する", "Delete", "Send", "Close", "about"]
    assert [text for text in texts if irreversible_word(text)] == texts[:4]


def test_an_origin_is_read_as_a_browser_reads_it(tmp_path):
    assert origin("HTTPS://me:pw@Shop.example:443/a?b#c") == "https://shop.example"
    assert not belongs("http://shop.example/", ["https://shop.example/"])
    assert not belongs("http://[broken/", ["http://[broken/"])
    assert not belongs("data:text/html,b", ["data:text/html,a"])
    home = [(tmp_path / "app/index.html").as_uri()]
    assert belongs((tmp_path / "app/next.html").as_uri(), home)
    assert not belongs(f"{tmp_path.as_uri()}/app/%2e%2e/other.html", home)


@pytest.mark.parametrize(
    ("mode", "ceiling", "answer", "sent"),
    [
        ("auto", "", "no", ["hover", "click"]),
        ("confirm", "auto", "yes", ["hover", "click"]),
        ("confirm", "auto", "no", ["hover"]),
        ("auto", "confirm", "no", ["hover"]),
        ("confirm", "read-only", "yes", ["hover"]),
    ],
)
def test_the_stricter_mode_holds(play, app, monkeypatch, mode, ceiling, answer, sent):
    monkeypatch.setenv("RECIPE_MODE", ceiling)
    result = play(PAY, mode=mode, answers=[("pay", answer)])
    assert (verbs(app), result.exit_code) == (sent, 0 if "click" in sent else 4)


def test_a_misspelled_ceiling_stops_the_run(play, app, monkeypatch):
    monkeypatch.setenv("RECIPE_MODE", "readonly")
    assert (play(PAY).exit_code, app.opened) == (2, 0)


def test_a_recipe_cannot_catch_a_refusal_and_go_on(play, tmp_path):
    write = "{act: write, file: out.txt, value: x}"
    result = play(f"steps: [{{steps: [{write}], catch: [{{set: {{a: b}}}}]}}]", mode="read-only")
    assert (result.exit_code, (tmp_path / "out.txt").exists()) == (4, False)


def test_a_clients_recipe_is_guarded_where_an_authors_is_not(play, app):
    assert (play(REMOVE, chosen_by="client").exit_code, app.received) == (4, [])
    assert play(REMOVE, chosen_by="client", answers=[("it", "yes")]).exit_code == 0
    assert (play(REMOVE).exit_code, app.count("Remove")) == (0, 2)


@pytest.mark.parametrize(
    "step",
    [
        "{act: write, file: out.txt, value: x, id: it}",
        "{act: run, value: [touch, out.txt], id: it}",
        "{act: open, value: 'http://other.test/', id: it}",
        "{act: click, target: Pay, download: .., id: it}",
    ],
)
def test_some_things_a_client_may_not_do_even_with_approval(play, app, tmp_path, step):
    result = play(f"steps: [{step}]", chosen_by="client", answers=[("it[*]", "yes")])
    assert (result.exit_code, app.received, (tmp_path / "out.txt").exists()) == (4, [], False)


def test_a_menu_is_judged_by_its_path(play, app):
    steps = "[{act: menu, value: [File, Save]}, {act: menu, value: [File, Delete]}]"
    assert (play(f"steps: {steps}", chosen_by="client").exit_code, verbs(app)) == (4, ["menu"])


def test_an_approval_does_not_pass_to_an_element_that_took_the_others_place(play, app):
    person = Person(lambda _: app.show("Remove") or "yes", "no")
    result = play(REMOVE, chosen_by="client", prompter=person)
    assert (result.exit_code, len(person.asked), app.received) == (4, 2, [])


def test_an_approval_is_for_one_action(play, app):
    twice = "steps: [{repeat: 2, steps: [{act: click, target: Remove, id: it}]}]"
    result = play(twice, chosen_by="client", answers=[("it", "yes")])
    assert (result.exit_code, app.count("Remove")) == (4, 1)
