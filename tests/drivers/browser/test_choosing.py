"""Kinds of combo box that the libraries in benchmarks/widgets do not have."""

import pytest

SAVE = "- {act: click, target: Save}"
NAMES = '["Acme Holdings", "Acme", "Bolt"]'


def form(fields):
    return f"<form method=post action=/save>{fields}<p><button>Save</button></form>"


def searchable(popup, row, *, attributes="aria-controls=offers"):
    """Keeps any text that is typed, but sends only a choice."""
    return form(f"""<label>Supplier <input id=box role=combobox {attributes}></label>
      <input type=hidden name=supplier id=chosen value=old>
      <div id=offers {popup} style="position:absolute;left:300px;top:0" hidden></div>
      <script>
        box.oninput = () => setTimeout(() => {{
          const names = {NAMES}.filter((name) => name.startsWith(box.value));
          offers.innerHTML = names.map((name) => `{row}`).join("");
          offers.hidden = false;
        }}, 50);
        offers.onclick = (event) => {{
          chosen.value = box.value = event.target.closest("[data-name]").dataset.name;
          offers.hidden = true;
        }};
      </script>""")


OPTION = '<div role=option data-name="${name}">${name}</div>'
LIST = searchable("role=listbox", OPTION)


@pytest.mark.parametrize(
    "html",
    [
        searchable(
            "role=grid",
            '<div role=row data-name="${name}">'
            "<i role=gridcell>7</i> <i role=gridcell>${name}</i></div>",
        ),
        searchable("role=listbox", '<div role=option data-name="${name}"><p>${name}<p>Oslo</div>'),
        searchable("", '<div data-name="${name}"><b>Acme</b>${name.slice(4)}</div>', attributes=""),
    ],
    ids=["grid", "two lines", "no roles"],
)
def test_fields_chooses_the_option_with_exactly_that_text(play, site, html):
    decoy = "<ul role=listbox aria-label=Recent><li role=option>Acme</ul>"
    play(html + decoy, f"- {{act: fill, fields: {{Supplier: Acme}}}}\n{SAVE}")
    assert site.posts[0].form == {"supplier": "Acme"}


@pytest.mark.parametrize(
    "steps",
    [
        f"- {{act: fill, fields: {{Supplier: Acm}}}}\n{SAVE}",
        "- {act: fill, fields: {Supplier: Acm}}",
        f"- {{act: fill, target: Supplier, value: Acme}}\n{SAVE}",
    ],
)
def test_text_that_was_never_chosen_stops_the_run(play, site, steps):
    assert "none of its options was chosen" in play(LIST, steps, status="failed").error.message
    assert site.posts == []


def test_a_later_step_may_choose_for_text_that_fields_typed(play, site):
    play(LIST, f"- {{act: fill, fields: {{Supplier: Bo}}}}\n- {{act: click, target: Bolt}}\n{SAVE}")
    assert site.posts[0].form == {"supplier": "Bolt"}


def test_a_combo_box_that_takes_any_text_keeps_it(play, site):
    html = form("<label>City <input name=city role=combobox aria-expanded=false></label>")
    play(html, "- {act: fill, fields: {City: Lyon}}\n- {act: press, value: Enter}")
    assert site.posts[0].form == {"city": "Lyon"}


def test_a_choice_that_is_not_taken_fails(play):
    html = """<div role=combobox aria-label=Size tabindex=0 onclick="sizes.hidden = false">S</div>
      <ul role=listbox id=sizes hidden onclick="hidden = true">
      <li role=option>S<li role=option>XL"""
    result = play(html, "- {act: select, target: Size, value: XL, timeout: 3s}", status="failed")
    assert 'shows "S" after "XL" was chosen' in result.error.message


def test_a_list_that_draws_only_some_options_is_scrolled(play, told):
    play(
        """<div id=list role=listbox aria-label=Account onclick="tell(event.target.innerText)"
          style="height:100px;overflow:auto;position:relative">
        <div id=room style="height:2000px"></div></div>
        <script>(list.onscroll = () => {
          const numbers = [0, 1, 2, 3, 4, 5].map((n) => n + Math.floor(list.scrollTop / 20));
          room.innerHTML = numbers.filter((n) => n < 100).map((n) =>
            `<div role=option style="position:absolute;top:${n * 20}px">No ${n}</div>`).join("");
        })()</script>""",
        "- {act: select, target: Account, value: No 77}\n"
        "- {act: select, target: Account, value: No 2}",
    )
    assert told() == ["No 77", "No 2"]


def test_a_line_item_is_found_by_its_column(play, site):
    rows = "".join(
        f"<tr id=r{n}><td><input name=text{n}><td><input name=price{n}><td>" for n in (1, 2)
    )
    html = form(f"<table><tr><th>Text<th>Price<th>Delete?{rows}</table>")
    play(html, f"- {{act: fill, target: {{id: r2}}, fields: {{Price: 2, Text: b}}}}\n{SAVE}")
    assert site.posts[0].form == {"text1": "", "price1": "", "text2": "b", "price2": "2"}
    play(html, '- expect: {label: "Delete?", exists: false}')
