import pytest

from runner.evidence.events import Answered, Asked
from runner.evidence.trace import read_trace
from tests.human.person import Person

APPROVAL = """
steps:
  - {ask_human: Book it, id: book}
  - {act: click, target: Book}
"""
TAKEOVER = """
apps: {shop: {url: "http://fake.test/", headed: true}}
steps:
  - {ask_human: Solve the puzzle, takeover: true, id: puzzle, expect: Welcome}
  - {act: click, target: Book}
finally:
  - {act: click, target: Leave}
"""


@pytest.fixture(autouse=True)
def _buttons(app):
    app.show("Book")
    app.show("Leave")


@pytest.fixture
def at_a_desk(monkeypatch):
    """The fake app never connects to it."""
    monkeypatch.setenv("WAYLAND_DISPLAY", "a-desk")


@pytest.mark.parametrize(
    ("answer", "sent"), [("yes", 1), ("Y", 1), ("no", 0), ("sure", 0), ("", 0)]
)
def test_only_a_yes_lets_the_run_go_on(play, app, answer, sent):
    result = play(APPROVAL, answers=[("book", answer)])
    assert (result.exit_code, app.count("Book")) == (0 if sent else 4, sent)


def test_with_nobody_to_ask_the_run_ends_and_says_how_to_answer(play, app):
    result = play(APPROVAL, answers=[("other", "yes")])
    assert (result.exit_code, app.received) == (4, [])
    assert "--answer book=yes" in str(result.error)


@pytest.mark.parametrize(("step_id", "sent"), [("book", 1), ("book[*]", 3)])
def test_an_answer_given_ahead_is_for_one_asking_unless_it_says_every(play, app, step_id, sent):
    steps = "[{ask_human: Book it, id: book}, {act: click, target: Book}]"
    play(f"steps: [{{for_each: [a, b, c], as: x, steps: {steps}}}]", answers=[(step_id, "yes")])
    assert app.count("Book") == sent


def test_the_question_and_its_answer_are_in_the_trace(play):
    recipe = "steps: [{ask_human: Which, as: x, choices: [Red, Blue]}]\noutputs: {x: '{{ x }}'}"
    result = play(recipe, prompter=Person("Blue"))
    asked, answered = (e for e in read_trace(result.run_dir) if isinstance(e, Asked | Answered))
    assert (asked.choices, answered.answer, answered.route) == (("Red", "Blue"), "Blue", "person")
    assert result.outputs == {"x": "Blue"}


@pytest.mark.parametrize("by_flag", [False, True])
def test_a_choice_that_shows_a_secret_is_hidden_and_still_arrives(play, app, by_flag):
    app.show("Card", "textbox")
    person = Person(lambda question: question.choices[1])
    result = play(
        """
        inputs: {first: {secret: true}}
        steps:
          - ask_human: Which card besides {{ first }}?
            id: card
            as: card
            choices: ["{{ first | upper }}", "{{ first | reverse }}", cash]
          - {act: fill, target: Card, value: "{{ card }}"}
        """,
        {"first": "ab-44zq"},
        prompter=person,
        answers=[("card", "qz44-ba")] if by_flag else [],
    )
    assert app.received == [("fill", "Card", "qz44-ba")]
    seen = repr(person.asked) + (result.run_dir / "trace.jsonl").read_text()
    assert "44zq" not in seen.lower() and "qz44" not in seen.lower()


def test_a_takeover_ends_at_once_when_nobody_can_see_the_screen(play, app, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    person = Person("yes")
    result = play(TAKEOVER, prompter=person, answers=[("puzzle", "yes")])
    assert (result.exit_code, person.asked, app.received) == (4, [], [])
    assert "--watch" in str(result.error)


def test_after_a_takeover_the_run_goes_on_but_finally_does_not(play, app, at_a_desk):
    result = play(TAKEOVER, prompter=Person(lambda _: app.show("Welcome") or "yes"))
    assert (result.status, app.received) == ("passed", [("click", "Book", "")])


@pytest.mark.parametrize(("answer", "status"), [("yes", "failed"), ("no", "needs_human")])
def test_a_takeover_that_did_not_work_sends_nothing_more(play, app, at_a_desk, answer, status):
    result = play(TAKEOVER, prompter=Person(answer))
    assert (result.status, app.received) == (status, [])
