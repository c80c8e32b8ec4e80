"""Tabs, menus, dialogs and windows, and things that are not there yet."""


def test_tabs_menus_and_late_arrivals_are_reached(form, drive):
    seen = drive(
        """
        - expect: {role: tab, name: Summary, selected: true}
        - act: click
          target: {role: tab, name: Details}
          expect: {role: tab, name: Details, selected: true}
        - expect: {text: Nothing is due, exists: false}
        - {act: fill, target: Memo, value: call first}
        - {act: menu, value: [File, Export, As PDF]}
        - {act: menu, value: [View, Zoom in]}
        - {act: click, target: {role: menuitem, name: File}}
        - {act: click, target: {role: menuitem, name: New order}}
        - act: click
          target: Load
          expect: {text: {contains: "Status:"}, changed: true}
        - {observe: {text: {contains: "Status:"}}, as: status}
        - {wait_for: {role: button, name: Continue}, as: came}
        - {act: click, target: Continue}
        """,
        outputs="status came",
    )
    assert seen == {"status": "Status: Loaded", "came": True}
    assert form.received("menu") == ["As PDF", "Zoom in", "New order"]
    assert form.received("click") == ["Load", "Continue"]
    assert form.saved() == [{"tab": "Details", "memo": "call first"}]


def test_a_modal_dialog_and_a_second_window_are_filled_and_closed(form, drive):
    seen = drive(
        """
        - act: click
          target: Delete...
          expect: {role: dialog, name: Confirm delete}
        - {act: fill, target: Reason, value: sent twice}
        # The form has a Save button too, out of reach while the dialog is up.
        - act: click
          target: Save
          expect: {role: dialog, exists: false}
        - {act: click, target: Delete..., expect: {role: dialog}}
        - {act: press, value: Escape, expect: {role: dialog, exists: false}}
        """,
        """
        - {act: click, target: Help, expect: {title: Order help}}
        - {act: fill, target: Topic, value: refunds}
        - {act: focus, target: {role: window, name: Order form}}
        - {observe: {role: window}, read: title, as: first}
        - {act: focus, target: {role: window, name: Order help}}
        - {observe: {role: window}, read: title, as: second}
        - {act: click, target: Ask, expect: {title: Order form}}
        - {act: click, target: Help, expect: {title: Order help}}
        - {act: close, expect: {role: window, name: Order help, exists: false}}
        - expect: {title: Order form}
        """,
        outputs="first second",
    )
    assert seen == {"first": "Order form", "second": "Order help"}
    assert form.received("dialog") == ["sent twice", None]
    assert form.received("ask") == ["refunds"]
    assert form.saved() == [{}, {}]
