from hypothesis import given, settings
from hypothesis import strategies as st

from runner.authoring.expectations import Backdrop, expectation
from runner.authoring.recipe_writer import RecipeDraft, with_variables
from runner.language.templates import render_text
from runner.session.compiling import compile_text
from runner.ui.elements import Element, Snapshot, SnapshotNode

AWKWARD = st.lists(
    st.sampled_from(
        ["{{", "}}", "{%", "{", "#", ": ", "'", '"', "\\", "\n", "007", "no", "é", " ", "-"]
    ),
    min_size=1,
).map("".join)


@settings(derandomize=True, database=None, deadline=None)
@given(AWKWARD)
def test_any_text_in_a_draft_is_typed_as_it_was(tmp_path_factory, text):
    step = {"act": "fill", "target": "Note", "value": f"{text} INV-1"}
    draft = RecipeDraft(
        inputs={"number": {"default": "INV-1"}},
        apps={"site": {"url": "http://site.test/"}},
        steps=[step, with_variables(step, {"number": "INV-1"})],
    )
    plain, varied = compile_text(draft.to_yaml(), tmp_path_factory.getbasetemp() / "a.yaml").steps
    assert render_text(plain.value, {}) == f"{text} INV-1"
    assert render_text(varied.value, {"number": "X"}) == f"{text} X"


def test_only_a_whole_value_becomes_a_variable():
    step = {"act": "fill", "value": "12, 120, 12.5 and INV-12"}
    assert with_variables(step, {"n": "12"})["value"] == "{{ n }}, 120, 12.5 and INV-12"


def screen(*pairs):
    elements = (Element(handle=text, role=role, name=text, text=text) for role, text in pairs)
    return Snapshot(tuple(map(SnapshotNode, elements)))


def test_an_expect_leaves_out_what_will_differ_next_time():
    before = screen(("heading", "Invoices"))
    after = screen(("heading", "Invoices"), ("status", "Saved as draft at 10:42"))
    assert expectation(before, after, Backdrop()) == {
        "role": "status",
        "text": {"contains": "Saved as draft at"},
    }
    assert expectation(after, screen(("status", "Saved as draft at 10:43")), Backdrop()) is None
    closed = expectation(screen(("dialog", "Add")), screen(), Backdrop())
    assert closed == {"role": "dialog", "name": "Add", "exists": False}


def test_a_missing_number_is_left_out_of_an_expect_as_a_number_is():
    before, after = (
        screen(("status", f"{sheet} Average: ; Sum: 0")) for sheet in ("Plan", "Orders")
    )
    assert expectation(before, after, Backdrop())["text"] == {"contains": "Orders Average"}
