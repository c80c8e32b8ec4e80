"""A frozen or dead app never passes for an empty one, and never hangs the run."""


def test_absence_is_not_concluded_from_a_frozen_app(run, ledger):
    result = run(
        ledger.recipe(
            """
            - expect: {name: Receipt, exists: false}
            - {act: write, file: SIGSTOP, value: now}
            - repeat: 100000
              steps:
                - {expect: {name: Receipt, exists: false}, timeout: 1s}
            """
        )
    )
    assert result.status == "failed"
    assert "frozen" in result.error.message
    # The bridge that waited for it has been replaced.
    assert run(ledger.recipe("- {act: click, target: Book}")).status == "passed"
    assert ledger.received("click") == ["Book"]


def test_an_app_that_dies_in_mid_step_is_named_as_such(run, ledger):
    result = run(
        ledger.recipe(
            """
            - expect: Book
            - {act: write, file: SIGKILL, value: now}
            - {expect: {name: Book, exists: false}, timeout: 60s}
            """
        )
    )
    assert result.status == "failed"
    assert "the app ledger has exited: killed" in result.error.message


def test_a_click_that_freezes_the_app_is_sent_once_and_left_in_doubt(run, ledger):
    result = run(ledger.recipe("- {act: click, target: Freeze, expect: Receipt, timeout: 2s}"))
    assert result.status == "uncertain"
    assert "frozen" in result.error.message
    assert ledger.received("click") == ["Freeze"]


def test_an_action_that_ends_the_app_has_not_broken(run, ledger):
    gone = "expect: {role: window, exists: false}"
    for step in ("act: click, target: Quit", "act: invoke, target: Quit", "act: close"):
        result = run(ledger.recipe(f"- {{{step}, {gone}}}"))
        assert result.status == "passed", str(result.error)
    assert ledger.received("click") == ["Quit", "Quit"]


def test_invoking_a_button_that_opens_a_modal_dialog_does_not_hang_gtk3(run, ledger):
    result = run(
        ledger.recipe(
            """
            - repeat: 3
              steps:
                - {act: invoke, target: Ask, expect: {role: dialog, has: Sure?}}
                - expect: {name: Book, exists: false}
                - {act: invoke, target: "Yes", expect: Book}
            """
        )
    )
    assert result.status == "passed", str(result.error)
    assert ledger.received("answer") == [True] * 3
