"""Kinds of combo box that the libraries in benchmarks/widgets do not have."""

import pytest

SAVE = "- {act: click, target: Save}"
ENTER = "- {act: press, value: Enter}"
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


# Its choice is in a script, so nothing on the page tells it from a field that takes any text.
SCRIPTED = LIST.replace("<input type=hidden name=supplier id=chosen value=old>", "").replace(
    "<script>", "<script>const chosen = {};"
)


@pytest.mark.parametrize(
    ("html", "submit"),
    [(SCRIPTED, SAVE), (SCRIPTED, ENTER), (LIST.replace("Acme Holdings", "Globex Inc"), ENTER)],
    ids=["click", "Enter", "hidden input"],
)
def test_text_that_names_no_option_is_not_submitted(play, site, html, submit):
    result = play(html, f"- {{act: fill, fields: {{Supplier: Globex}}}}\n{submit}", status="failed")
    assert "none of its options was chosen" in result.error.message
    assert site.posts == []


def with_script(html, script):
    return f"{html}<script>{script}</script>"


def redrawn_by_press(html, *, once):
    """As a late answer to the search does, if it comes between the press and the release."""
    redraw = 'offers.addEventListener("mousedown", () => (offers.innerHTML += ""), {once: %s})'
    return with_script(html, redraw % str(once).lower())


ROLELESS = searchable("", '<div data-name="${name}">${name}</div>', attributes="")
# The form of ARIA 1.1, in which the role is on an element around the input.
WRAPPED = LIST.replace(
    "<input id=box role=combobox aria-controls=offers>",
    "<span role=combobox><input id=box aria-autocomplete=list aria-controls=offers></span>",
)
CHOOSE = [
    pytest.param("- {act: fill, fields: {Supplier: Acme}}", id="fields"),
    pytest.param("- {act: select, target: Supplier, value: Acme}", id="select"),
]


@pytest.mark.parametrize("step", CHOOSE)
@pytest.mark.parametrize("html", [LIST, ROLELESS, WRAPPED], ids=["list box", "no roles", "wrapped"])
def test_an_option_that_is_redrawn_during_the_click_is_clicked_again(play, site, html, step):
    play(redrawn_by_press(html, once=True), f"{step}\n{SAVE}")
    assert site.posts[0].form == {"supplier": "Acme"}


STRAY_LIST = """box.oninput = () => {
  box.oninput = null;
  document.body.insertAdjacentHTML("beforeend", "<ul role=listbox><li role=option>Acme</ul>");
}"""
CLOSING_ON_BLUR = "box.onblur = () => setTimeout(() => (offers.hidden = true), 200)"


@pytest.mark.parametrize("step", CHOOSE)
@pytest.mark.parametrize(
    "html",
    [
        redrawn_by_press(LIST, once=False),
        with_script(redrawn_by_press(SCRIPTED, once=False), CLOSING_ON_BLUR),
        with_script(LIST, "offers.onclick = null"),
        with_script(LIST, 'offers.onclick = () => (offers.innerHTML += "")'),
        with_script(SCRIPTED.replace("aria-controls=offers", ""), STRAY_LIST),
    ],
    ids=["always redrawn", "redrawn and closed", "ignored", "ignored and redrawn", "another list"],
)
def test_the_text_of_a_search_does_not_pass_for_a_choice(play, site, html, step):
    message = play(html, f"{step}\n{SAVE}", status="failed").error.message
    assert '"Supplier"' in message and "option" in message
    assert site.posts == []


@pytest.mark.parametrize("html", [LIST, SCRIPTED], ids=["hidden input", "script"])
def test_a_list_that_acts_on_the_press_gets_one_press(play, told, html):
    on_press = """const search = box.oninput;
    box.oninput = () => box.value === "Acme" && search();
    // The list comes back after the choice, as one does that searches for its new text.
    document.onmouseup = () => box.value && search();
    offers.onmousedown = (event) => {
      tell(chosen.value = event.target.dataset.name);
      offers.innerHTML = "";
    }"""
    play(with_script(html, on_press), "- {act: select, target: Supplier, value: Acme}")
    assert told() == ["Acme"]


def test_fill_with_one_value_leaves_free_text(play, site):
    play(SCRIPTED, f"- {{act: fill, target: Supplier, value: Globex}}\n{SAVE}")
    assert len(site.posts) == 1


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


def line_items(row, cell, header):
    head = "".join(f"<{header}>{name}</{header}>" for name in ("Text", "Quantity"))
    inputs = f"<{cell}><input name=text{{0}}></{cell}><{cell}><input name=count{{0}}></{cell}>"
    return "".join(f"<{row}>{each}</{row}>" for each in (head, *map(inputs.format, (1, 2, 3))))


@pytest.mark.parametrize(
    "html",
    [
        f"<table>{line_items('tr', 'td', 'th')}</table>",
        f"<table>{line_items('tr', 'td', 'td')}</table>",
        "<style>span { display: inline-block; width: 220px }</style>"
        + line_items("div", "span", "span"),
        "<style>table { width: 400px; table-layout: fixed }</style>"
        "<div><table><thead><tr><th>Text<th>Quantity</table></div>"
        f"<div><table>{'<tr><td>Paper<td><input>' * 3}</table></div>",
        "<style>span { display: inline-block; width: 220px }</style>"
        "<div><span>Text</span><span>Quantity</span></div>"
        + "<div><span>Paper</span><span><input></span></div>"
        * 3,
    ],
    ids=["headers", "plain cells", "no table", "split header", "one field in a line"],
)
def test_a_caption_above_line_items_names_the_field_of_each(opened, html):
    assert opened(html).find({"label": "Quantity"}).count == 3


def test_a_caption_above_one_field_of_a_form_names_only_that(opened):
    page = opened("""<div>Address</div><div><input id=a></div><div><input></div>
      <table><tr><td>Name<td>Town<tr><td><input id=n><td><input>
      <tr><td>Email<td>Phone<tr><td><input id=e><td><input></table>""")
    assert [page.ids({"label": each}) for each in ("Address", "Name", "Email")] == [
        ["a"],
        ["n"],
        ["e"],
    ]


def test_line_items_without_a_row_are_refused_with_advice(play):
    html = f"<table>{line_items('tr', 'td', 'th')}</table>"
    error = play(html, "- {act: fill, fields: {Quantity: 2}, timeout: 1s}", status="failed").error
    assert "3 elements match" in error.message
    assert "name the row" in " ".join(error.hints)


def test_widgets_that_hide_their_inputs_are_set_through_what_is_drawn(play, told):
    html = """<label for=size>Size</label>
      <div style="border:1px solid;width:200px" onclick="sizes.hidden = false"><div id=now>S</div>
        <input id=size role=combobox aria-controls=sizes readonly
          style="position:absolute;left:-10000px;border:0"></div>
      <ul role=listbox id=sizes hidden onclick="tell(now.innerText = event.target.innerText);
        hidden = true"><li role=option>S<li role=option>XL</ul>
      <p><label for=paid>Paid</label>
        <span style="display:inline-block;cursor:pointer"
          onclick="event.preventDefault(); tell(paid.checked = !paid.checked)">
          <input id=paid type=checkbox hidden>◐</span>
      <p><label>Sum <input inputmode=decimal onkeypress="tell(value += event.key); return false"
        onbeforeinput="return false"></label>"""
    play(html, "- {act: fill, fields: {Size: XL, Paid: true, Sum: 42}}")
    assert told() == ["XL", "true", "4", "42"]


def test_an_option_that_is_only_highlighted_is_still_clicked(play, told):
    html = """<div role=combobox aria-label=Tags aria-expanded=false style="position:relative"
        onclick="offers.hidden = false">
      <div role=listbox id=chips style="min-height:20px"></div>
      <div role=listbox id=offers aria-multiselectable=true hidden style="position:absolute"
        onclick="tell(event.target.innerText); chips.append(event.target)">
      <div role=option aria-selected=true>Urgent</div><div role=option>Travel</div></div></div>"""
    play(html, "- {act: select, target: Tags, value: Urgent}")
    assert told() == ["Urgent"]
