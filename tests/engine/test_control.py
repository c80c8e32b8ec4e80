from decimal import Decimal

import pytest


def test_a_counter_outlives_the_loop_that_raises_it(play):
    result = play("""
        steps:
          - set: {total: 0}
          - for_each: ["1.10", "2.25"]
            as: price
            steps:
              - set: {total: "{{ total + price | number }}"}
        outputs: {total: "{{ total }}"}
    """)
    assert result.outputs == {"total": Decimal("3.35")}
    assert result.to_json()["outputs"] == {"total": "3.35"}


def test_one_item_never_sees_what_the_item_before_stored(play, app):
    app.show("Note", "textbox")
    result = play("""
        steps:
          - for_each: [a, b]
            as: item
            steps:
              - set: {note: "for {{ item }}"}
                if: item == "a"
              - act: fill
                target: Note
                value: "{{ note }}"
    """)
    assert result.status == "failed"
    assert "null" in result.error.message
    assert app.received == [("fill", "Note", "for a")]


def test_else_runs_when_a_condition_does_not_hold_now(play, app):
    app.show("Later")
    play("""
        steps:
          - if: {text: Banner}
            steps: [{act: click, target: Banner}]
            else: [{act: click, target: Later}]
    """)
    assert app.received == [("click", "Later", "")]


def test_catch_sees_the_message_and_the_run_goes_on(play):
    result = play("""
        steps:
          - steps: [{fail: out of stock}]
            catch: [{set: {why: "{{ error.message }}"}}]
        outputs: {why: "{{ why }}"}
    """)
    assert result.outputs == {"why": "out of stock"}


def test_on_error_continue_does_the_rest_and_still_fails(play, app):
    app.show("a"), app.show("c")
    result = play("""
        steps:
          - for_each: [a, b, c]
            as: name
            on_error: continue
            steps: [{act: click, target: "{{ name }}"}]
    """)
    assert [name for _, name, _ in app.received] == ["a", "c"]
    assert result.status == "failed"
    assert '"b"' in result.error.message


def test_repeat_stops_at_until_and_fails_without_it(play, app):
    app.show("Next")
    app.on["Next"] = lambda: app.count("Next") == 3 and app.show("End", "heading")
    recipe = """
        steps:
          - repeat: ROUNDS
            until: {text: End}
            steps: [{act: click, target: Next}]
    """
    assert "after 2 rounds" in play(recipe.replace("ROUNDS", "2")).error.message
    assert play(recipe.replace("ROUNDS", "9")).status == "passed"
    assert app.count("Next") == 3


def test_break_leaves_only_the_inner_loop(play):
    result = play("""
        steps:
          - set: {seen: ""}
          - for_each: [a, b]
            as: letter
            steps:
              - repeat: 5
                steps:
                  - {break: true, if: loop.index > 2}
                  - set: {seen: "{{ seen }}{{ letter }}{{ loop.index }}"}
        outputs: {seen: "{{ seen }}"}
    """)
    assert result.outputs == {"seen": "a1a2b1b2"}


def test_retry_makes_at_most_that_many_attempts(play, app):
    app.show("Name", "textbox")
    result = play("""
        steps:
          - retry: 3
            steps:
              - {act: fill, target: Name, value: x}
              - expect: Never
    """)
    assert (result.status, app.count("Name")) == ("failed", 3)


def test_use_converts_inputs_shares_apps_and_returns_outputs(play, app, write):
    app.show("Amount", "textbox")
    write(
        """
        inputs: {amount: {type: number}}
        apps: {shop: {url: "http://other.test/"}}
        steps: [{act: fill, target: Amount, value: "{{ amount * 2 }}"}]
        outputs: {half: "{{ amount / 2 }}"}
        """,
        "part.yaml",
    )
    result = play("""
        steps:
          - {act: fill, target: Amount, value: first}
          - {use: part.yaml, with: {amount: 1.10}, as: part}
        outputs: {half: "{{ part.half }}"}
    """)
    assert app.received[-1] == ("fill", "Amount", "2.20")
    assert result.outputs == {"half": Decimal("0.55")}
    assert (app.opened, app.closed) == (1, 1)


@pytest.mark.parametrize(
    ("step", "status", "tidied"),
    [
        ("{set: {a: 1}}", "passed", 1),
        ("{fail: broken}", "failed", 1),
        ("{act: click, target: Pay, expect: Paid}", "uncertain", 0),
    ],
)
def test_finally_never_follows_an_unknown_outcome(play, app, step, status, tidied):
    app.show("Pay"), app.show("Sign out")
    result = play(f"steps: [{step}]\nfinally: [{{act: click, target: Sign out}}]")
    assert (result.status, app.count("Sign out")) == (status, tidied)


def test_wait_for_tells_which_branch_held(play, app):
    app.show("Second")
    result = play("""
        steps:
          - {wait_for: {any: [First, Second]}, as: which}
          - {wait_for: {any: [First, Third]}, as: neither, optional: true}
          - {wait_for: First, as: held, optional: true}
        outputs: {all: ["{{ which }}", "{{ neither }}", "{{ held }}"]}
    """)
    assert result.outputs == {"all": [2, 0, False]}


@pytest.mark.parametrize(
    "step",
    [
        "{expect: {text: Gone, exists: false}}",
        "{expect: {role: button, count: 1}}",
        "{wait_for: Gone, optional: true}",
        "{if: {text: Gone}, steps: [{set: {a: 1}}]}",
        "{observe: {role: button}, read: count, as: n}",
        "{act: click, target: Gone, optional: true}",
        "{act: click, target: Here}",
    ],
)
def test_nothing_is_concluded_from_a_search_that_was_cut(play, app, step):
    app.show("Here")
    app.cut = "the table is too long"
    result = play(f"steps: [{step}]")
    assert result.status == "failed"
    assert "the table is too long" in str(result.error)
    assert app.received == []


def test_an_app_that_no_step_reaches_is_not_started(play, app):
    assert play("steps: [{act: click, target: Pay, if: 1 > 2}]").status == "passed"
    assert app.opened == 0


def test_a_banner_that_redraws_itself_is_clicked_once_in_a_step(play, app):
    app.show("OK")
    app.on["OK"] = lambda: app.show("OK")
    play("apps: {shop: {url: 'http://fake.test/', dismiss: [OK]}}\nsteps: [{expect: Never}]")
    assert app.count("OK") == 1


def test_a_secret_is_hidden_in_what_catch_sees_and_in_what_use_is_given(play, write):
    write("inputs: {pin: {secret: true}}\nsteps: [{set: {a: 1}}]", "part.yaml")
    result = play("""
        inputs: {token: {secret: true, default: zebra-stripes-77}}
        steps:
          - {use: part.yaml, with: {pin: okapi-4711}}
          - steps: [{fail: "{{ token }}"}]
            catch: [{set: {start: "{{ error.message[:9] }}"}}]
        outputs: {start: "{{ start }}"}
    """)
    kept = b"".join(path.read_bytes() for path in result.run_dir.glob("*.*"))
    assert result.status == "passed"
    assert b"zebra" not in kept
    assert b"okapi" not in kept
