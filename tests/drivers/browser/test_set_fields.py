"""Nothing is submitted while a field that the recipe set holds something else."""

import pytest

SAVE = "- {act: click, target: Save}"
COMMIT = "- {act: click, target: Save, commit: true, expect: Received}"
AMOUNT = "- {act: fill, target: Amount, value: 1234.5}\n"
CLAMP = "this.value = Math.min(this.value, 1000)"
TIDY = "this.value = Number(this.value).toLocaleString('en', {minimumFractionDigits: 2})"
ENTER = "- {act: press, value: Enter}"


def form(fields):
    return f"<form method=post action=/save>{fields}<p><button>Save</button></form>"


def amount(attributes):
    return form(f"<label>Amount <input name=amount {attributes}></label>")


def saved(site):
    return [post.form for post in site.posts if post.path == "/save"]


@pytest.mark.parametrize(
    ("attributes", "submit"),
    [
        ('onblur="{}"', SAVE),
        ('onblur="{}"', COMMIT),
        ('autofocus onblur="{}"', SAVE),
        ('onchange="{}"', ENTER),
        ('onblur="{}"', "- {act: press, value: [Tab, Enter]}"),
    ],
)
def test_a_value_that_changes_on_the_way_out_is_sent_only_if_respelled(
    play, site, attributes, submit
):
    result = play(amount(attributes.format(CLAMP)), AMOUNT + submit, status="failed")
    assert 'holds "1000" instead of "1234.5"' in result.error.message
    assert saved(site) == []
    play(amount(attributes.format(TIDY)), f"{AMOUNT}{submit}\n- expect: Received")
    assert saved(site) == [{"amount": "1,234.50"}]


def test_a_commit_that_was_stopped_leaves_its_key_free(play, site):
    steps = f"- once: pay\n  steps:\n    {AMOUNT}    {COMMIT}"
    play(amount(f'onblur="{CLAMP}"'), steps, status="failed")
    play(amount(""), steps)
    assert saved(site) == [{"amount": "1234.5"}]


@pytest.mark.parametrize(
    "effect",
    [
        "street.value = ''",
        "street.outerHTML = '<input name=street>'",
        "form.lastChild.hidden = true;"
        " setTimeout(() => { street.value = ''; form.lastChild.hidden = false }, 100)",
    ],
)
def test_a_later_field_may_not_empty_an_earlier_one(play, site, effect):
    html = form(f"""<label>Street <input name=street></label> <button type=button>More</button>
      <label>Country <select onchange="{effect}"><option>Chile<option>Peru</select></label>""")
    steps = f"""
- {{act: fill, target: Street, value: Long Lane}}
- {{act: click, target: More}}
- {{act: select, target: Country, value: Peru}}
{SAVE}"""
    assert '"Street" holds ""' in play(html, steps, status="failed").error.message
    assert saved(site) == []


def test_a_box_that_another_one_clears_stops_the_run(play, site):
    html = form("""<label><input type=checkbox name=air> Air</label>
      <label><input type=checkbox onchange="air.checked = false"> Sea</label>""")
    result = play(
        html, f"- {{act: fill, fields: {{Air: true, Sea: true}}}}\n{SAVE}", status="failed"
    )
    assert '"Air" is no longer checked' in result.error.message
    assert saved(site) == []


def test_an_expect_waives_only_the_field_whose_value_it_names(play, site):
    html = form("""<label>Ref <input name=ref maxlength=6></label>
      <label>Phone <input name=phone oninput="value = '+1 ' + value"></label>""")
    step = "- {act: fill, fields: {Ref: REF, Phone: 555}, expect: {label: Phone, value: +1 555}}\n"
    assert (
        "INV-10"
        in play(html, step.replace("REF", "INV-1042") + SAVE, status="failed").error.message
    )
    play(
        html,
        f"- {{act: fill, target: Ref, value: INV-1042, expect: Save}}\n{SAVE}",
        status="failed",
    )
    assert saved(site) == []
    play(html, step.replace("REF", "INV-1") + SAVE)
    assert saved(site) == [{"ref": "INV-1", "phone": "+1 555"}]


def test_a_secret_that_was_changed_is_not_shown(play):
    result = play(
        amount("type=password onblur=\"value = ''\""),
        f"- {{act: fill, target: Amount, value: open-sesame}}\n{SAVE}",
        status="failed",
    )
    assert "does not hold the secret" in result.error.message
    assert "sesame" not in result.error.message


def test_what_the_recipe_itself_changes_is_no_fault(play, site):
    html = form(f"""
      <p><label>Find <input name=find
        onkeydown="if (event.key == 'Enter') value = '', event.preventDefault()"></label>
      <p><label>Item <input name=entry></label>
        <button type=button onclick="form.entry.value = ''">Add</button>
      <p><label>Memo <input name=memo></label>
      <p><label>Count <input name=count></label>
        <span onmousedown="event.preventDefault(); document.forms[0].count.value++">more</span>
      <p><label>Town <input name=town onkeydown="if (event.key == 'Tab') value = 'Lima'"></label>
      <p><label>Limit <input name=limit onblur="{CLAMP}"></label>
      <p><label><input type=checkbox name=all onchange="one.checked = checked"> All</label>
        <label><input type=checkbox name=one onchange="form.all.checked = checked"> One</label>
      <p><label><input type=radio name=post value=air> Air</label>
        <label><input type=radio name=post value=sea> Sea</label>""")
    play(
        html,
        """
        - {act: fill, target: Find, value: pens}
        - {act: press, value: Enter}
        - {act: fill, target: Item, value: Paper}
        - {act: click, target: Add}
        - {act: fill, target: Memo, value: ab}
        - {act: type, target: Memo, value: cd}
        - {act: press, value: Backspace}
        - {act: fill, target: Count, value: 1}
        - {act: click, target: more}
        - {act: fill, target: Town, value: Li}
        - {act: press, value: Tab}
        - {act: fill, target: Limit, value: 5000}
        - {act: press, value: Tab, expect: {label: Limit, value: 1000}}
        - {act: fill, fields: {All: true, One: false, Air: true, Sea: true}}
        - {act: click, target: Save}
        """,
    )
    rest = {"memo": "abc", "count": "2", "town": "Lima", "limit": "1000", "post": "sea"}
    assert saved(site) == [{"find": "", "entry": "", **rest}]


def test_the_next_page_of_a_wizard_may_use_the_same_label(play, told):
    play(
        """<label>Name <input></label> <button onclick="const old = document.querySelector('input');
          tell(old.value); old.outerHTML = '<input value=Bob>'">Next</button>""",
        "- {act: fill, target: Name, value: Ann}\n" + "- {act: click, target: Next}\n" * 2,
    )
    assert told() == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "suggestion",
    [
        '<button onmousedown="event.preventDefault()" onclick="pick()">Acme</button>',
        '<a href=# onmousedown="pick()">Acme</a>',
        '<div onclick="pick()">Acme</div>',
    ],
)
def test_a_suggestion_is_still_there_to_be_clicked(play, site, suggestion):
    play(
        form("""<label>Supplier <input id=s name=s oninput="offers.hidden = false"
          onblur="if (value != 'Acme') value = '';
            setTimeout(() => (offers.hidden = true), 1000)"></label>""")
        + f"<div id=offers hidden>{suggestion}</div>"
        + "<script>pick = () => (s.value = 'Acme')</script>",
        f"- {{act: fill, fields: {{Supplier: Ac}}}}\n- {{act: click, target: Acme}}\n{SAVE}",
    )
    assert saved(site) == [{"s": "Acme"}]


def test_an_editor_in_place_keeps_the_focus_until_its_own_button_is_clicked(play, told):
    play(
        """<p onclick="editor.hidden = false; memo.focus()">Edit</p>
        <div id=editor hidden><input id=memo aria-label=Memo onblur="editor.hidden = true">
        <button onmousedown="event.preventDefault()"
          onclick="tell(memo.value); document.body.append('Kept')">OK</button></div>""",
        """
        - {act: click, target: Edit}
        - {act: fill, target: Memo, value: rent}
        - {act: click, target: OK, commit: true, expect: {text: {contains: Kept}}}
        """,
    )
    assert told() == ["rent"]


def test_a_half_ticked_box_is_neither_checked_nor_unchecked(play, site):
    html = form("<label><input type=checkbox id=every name=every> All</label>")
    result = play(
        html + "<script>every.indeterminate = true</script>",
        f"""
- {{observe: {{label: All}}, read: checked, as: before}}
- {{wait_for: {{label: All, checked: false}}, optional: true, timeout: 10ms, as: clear}}
- {{act: uncheck, target: All}}
- expect: {{label: All, checked: false}}
{SAVE}""",
        outputs=["before", "clear"],
    )
    assert result.outputs == {"before": "mixed", "clear": False}
    assert saved(site) == [{}]


def test_a_page_that_asks_before_its_changes_are_lost_is_named_as_the_cause(play):
    html = amount("") + "<script>onbeforeunload = (event) => event.preventDefault()</script>"
    result = play(html, AMOUNT + "- {act: open, value: /other}", status="failed")
    assert "Leave this page?" in result.error.message
