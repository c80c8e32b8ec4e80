"""Values reach the field that was meant, exactly, in every toolkit."""


def test_text_reaches_its_field_however_the_caption_is_tied(form, drive):
    seen = drive(
        r"""
        - act: fill
          fields:
            Customer: "  Żółć & Söhne 東京 😀 "
            Password: open sesame
            Notes: "first line\n  second line"
            City: Lyon
            Postcode: 01234
            Search orders: "1.10"
        - {observe: {label: Customer}, read: value, as: customer}
        - {observe: {label: Notes}, read: value, as: notes}
        - {observe: {label: "City:"}, as: city}
        - {observe: {role: textbox, text: REF-007}, read: value, as: reference}
        - expect: {label: Reference, value: REF-007}
        - expect: {label: {matches: ^Post.+}, value: {contains: "123"}}
        - expect: {text: {contains: sesame}, exists: false}
        """,
        """
        - {act: fill, target: Customer, value: Acme}
        - {act: fill, target: Notes, value: ""}
        - {act: fill, target: {label: {equals: city, ignore_case: true}}, value: Nice}
        """,
        outputs="customer notes city reference",
    )
    kept = {"password": "open sesame", "postcode": "01234", "search": "1.10"}
    first = {"customer": "  Żółć & Söhne 東京 😀 ", "notes": "first line\n  second line"}
    assert form.saved() == [
        kept | first | {"city": "Lyon"},
        kept | {"customer": "Acme", "city": "Nice"},
    ]
    assert seen == first | {"city": "Lyon", "reference": "REF-007"}


def test_keys_go_one_by_one_to_the_focused_field(form, drive):
    drive(
        """
        - {act: type, target: Code, value: abc}
        - expect: {label: Code, focused: true, value: abc}
        - {act: focus, target: {label: Customer}}
        - expect: {label: Customer, focused: true}
        - expect: {label: Code, focused: false}
        - {act: type, value: "Zoë €5 東京!?"}
        - {act: press, value: [Backspace, Enter]}
        - {act: press, value: Ctrl+J}
        - {act: press, value: Tab}
        - expect: {label: Password, focused: true}
        - {act: fill, target: City, value: Lyon}
        - {act: press, target: {label: City}, value: [Ctrl+A, Delete, N]}
        """
    )
    assert form.received("key") == ["a", "b", "c"]
    assert form.received("enter") == ["Zoë €5 東京!"]
    assert len(form.received("shortcut")) == 1
    assert form.saved() == [{"code": "abc", "customer": "Zoë €5 東京!", "city": "N"}]


def test_a_toggle_is_clicked_only_when_it_has_to_change(form, drive):
    seen = drive(
        """
        - {observe: {label: Urgent}, read: checked, as: before}
        - {act: check, target: Urgent}
        - {act: check, target: Urgent}
        - {act: check, target: Insured}
        - {act: uncheck, target: Insured}
        - {act: check, target: Courier}
        - {act: check, target: {name: Bold}}
        - expect: {role: checkbox, name: Urgent, checked: true}
        - expect: {label: Insured, checked: false}
        - expect: {label: Post, checked: false}
        - expect: {name: Bold, checked: true}
        - {observe: {label: Urgent}, read: checked, as: after}
        """,
        """
        - act: fill
          fields: {Urgent: false, Insured: false, Post: true}
        - {act: click, target: Bold}
        """,
        outputs="before after",
    )
    assert seen == {"before": False, "after": True}
    assert form.received("urgent") == form.received("bold") == [True, False]
    assert form.received("insured") == [False]
    assert form.saved() == [
        {"urgent": True, "insured": False, "bold": True, "delivery": "Courier"},
        {"insured": False},
    ]


def test_options_and_numbers_are_set_as_each_control_needs(form, drive):
    seen = drive(
        """
        - {act: select, target: Currency, value: Yen}
        - {act: select, target: Colours, value: [Red, Blue]}
        - {act: fill, target: Discount, value: 35}
        - {act: fill, target: Quantity, value: 12}
        - {observe: {role: combobox, label: Currency}, read: value, as: currency}
        - {observe: {role: slider}, read: value, as: discount}
        - {observe: {role: spinbutton}, read: value, as: quantity}
        - expect: {role: option, name: Blue, within: {label: Colours}, selected: true}
        - expect: {role: listbox, label: Colours}
        - expect: {role: option, name: Green, selected: false}
        """,
        """
        - act: fill
          fields: {Currency: Pound, Colours: Green, Discount: 100, Quantity: 3}
        """,
        outputs="currency discount quantity",
    )
    assert seen == {"currency": "Yen", "discount": "35", "quantity": "12"}
    assert form.saved() == [
        {"currency": "Yen", "colours": ["Red", "Blue"], "discount": 35, "quantity": 12},
        {"currency": "Pound", "colours": ["Green"], "discount": 100, "quantity": 3},
    ]
