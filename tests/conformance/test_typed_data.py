"""A line break or a tab from data is text or an error, and never a key, in every toolkit."""


def test_data_goes_in_as_text_or_not_at_all(form, drive):
    seen = drive(
        r"""
        - set: {lines: "Rent\r\nMärz\t9999", tabbed: "Rent\t9999", broken: "Rent\nMarch"}
        - {act: type, target: Notes, value: "{{ lines }}!"}
        - {act: type, target: Customer, value: "{{ tabbed }}\n"}
        - steps: [{act: type, target: City, value: "{{ broken }}"}]
          catch: [{set: {refusal: "{{ error.message }}"}}]
        """,
        outputs="refusal",
    )
    assert form.saved() == [{"notes": "Rent\nMärz\t9999!", "customer": "Rent\t9999"}]
    assert form.received("enter") == ["Rent\t9999"]
    assert "cannot hold the line break" in seen["refusal"]
