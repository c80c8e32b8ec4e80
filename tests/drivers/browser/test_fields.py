import pyotp
import pytest


def form(fields):
    return f"<form method=post action=/save>{fields}<p><button>Save</button></form>"


SAVE = "- {act: click, target: Save}"


def test_text_arrives_as_written(play, site):
    odd = '{{ 7*7 }} ab{{c "x" ÉÑß żółć 東京 😀'
    play(
        form("".join(f"<p>{name} <input name={name} value=old>" for name in "ABCDEFG"))
        + "<p id=echo>{{ 7*7 }}</p>",
        """
        - {act: fill, fields: {A: 007, B: 1.10, C: no, D: 2026-01-02, E: "{{ odd }}", F: ""}}
        - {observe: {id: echo}, as: seen}
        - {act: type, target: G, value: "{{ seen }}{{ odd }}"}
        - {act: click, target: Save}
        """,
        inputs={"odd": odd},
    )
    written = {"A": "007", "B": "1.10", "C": "no", "D": "2026-01-02", "E": odd, "F": ""}
    assert site.posts[0].form == written | {"G": "old{{ 7*7 }}" + odd}


def test_a_field_that_holds_less_fails_the_step_and_shows_both_texts(play, site):
    html = form("Code <input maxlength=5> Pin <input type=password maxlength=5>")
    result = play(
        html, f"- {{act: fill, target: Code, value: 0123456789}}\n{SAVE}", status="failed"
    )
    assert '"01234"' in result.error.message
    assert '"0123456789"' in result.error.message
    result = play(html, "- {act: fill, target: Pin, value: abcdefghij}", status="failed")
    assert "abcde" not in str(result.error)
    assert site.posts == []


def test_typing_reaches_a_widget_that_only_listens_to_keys(play, told):
    play(
        """<script>let typed = ""</script>
        Amount <input onkeydown="event.key == 'Enter' ? tell(typed) : (typed += event.key)">""",
        """
        - {act: type, target: Amount, value: "12,5 €é"}
        - {act: press, value: Enter}
        """,
    )
    assert told() == ["12,5 €é"]


def test_six_boxes_that_submit_by_themselves_get_one_code(play, site):
    key = pyotp.random_base32()
    boxes = "".join(f"<input name=d{place} maxlength=1 size=1>" for place in range(6))
    play(
        f"""<form method=post action=/login oninput="const next = event.target.nextElementSibling;
          next ? next.focus() : this.submit()">Code {boxes}</form>""",
        '- {act: type, target: Code, value: "{{ key | totp }}", expect: Received}',
        inputs={"key": key},
    )
    (login,) = site.posts
    assert pyotp.TOTP(key).verify("".join(login.form.values()), valid_window=1)


def test_every_kind_of_field_takes_its_value(play, site):
    play(
        form("""
          <p>Day <input type=date name=day> <p>Count <input type=number name=count>
          <p>Volume <input type=range name=volume> <p>Notes <textarea name=notes></textarea>
          <p>City <input name=city list=cities><datalist id=cities><option>Oslo</datalist>
          <div contenteditable aria-label=Letter oninput="letter.value = this.innerText">old</div>
          <div role=slider tabindex=0 aria-label=Heat aria-valuenow=3 onkeydown="
            const step = {ArrowRight: 1, ArrowLeft: -1}[event.key] ?? 0;
            heat.value = this.ariaValueNow = +this.ariaValueNow + step">o</div>
          <input type=hidden name=letter id=letter><input type=hidden name=heat id=heat>"""),
        """
        - act: fill
          fields:
            Day: 2026-01-31
            Count: 12
            Volume: 70
            Notes: "two\\n lines "
            City: Bergen
            Letter: "Dear Acme,\\nthanks"
            Heat: 7
        - {act: click, target: Save}
        """,
    )
    assert site.posts[0].form == {
        "day": "2026-01-31",
        "count": "12",
        "volume": "70",
        "notes": "two\r\n lines ",
        "city": "Bergen",
        "letter": "Dear Acme,\r\nthanks",
        "heat": "7",
    }


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ("act: fill, target: Day, value: 31.01.2026", "takes a date such as 2026-01-31"),
        ("act: fill, target: Fixed, value: x", "is read-only"),
        ("act: select, target: Land, value: Spain", 'no option "Spain"; it offers "Italy", "Peru"'),
        ("act: upload, target: Scan, value: none.pdf", "none.pdf"),
    ],
)
def test_a_value_that_cannot_go_in_is_refused_with_advice(play, told, step, advice):
    result = play(
        """<div oninput="tell('input')"><p>Day <input type=date> <p>Fixed <input readonly>
        <p>Land <select><option>Italy<option>Peru</select> <p>Scan <input type=file></div>""",
        f"- {{{step}, timeout: 200ms}}",
        status="failed",
    )
    assert advice in result.error.message
    assert told() == []


def test_options_are_chosen_in_every_kind_of_list(play, site, told):
    play(
        form("""
          <p>Land <select name=land><option>Italy<option value=pe>Peru</select>
          <p>Tags <select name=tags multiple
            onchange="tell([...this.selectedOptions].map((o) => o.text))">
            <option selected>a<option>b<option>c</select>
          <fieldset><legend>Post</legend>
            <label><input type=radio name=post value=air checked>Air</label>
            <label><input type=radio name=post value=sea>Sea</label></fieldset>
          <ul role=listbox aria-label=Days aria-multiselectable=true
            onclick="const o = event.target;
              o.ariaSelected = o.ariaSelected != 'true'; tell(o.innerText + ' ' + o.ariaSelected)">
            <li role=option aria-selected=true>Mon<li role=option aria-selected=false>Tue</ul>
          <div role=combobox aria-label=Size
            onclick="setTimeout(() => (sizes.hidden = false), 50)">S</div>
          <input role=combobox aria-label=Town
            oninput="towns.hidden = false" aria-controls=towns>""")
        + """<div onclick="tell(event.target.innerText); event.target.parentNode.hidden = true">
          <ul role=listbox id=sizes hidden><li role=option>S<li role=option>XL</ul>
          <ul role=listbox id=towns hidden>
            <li role=option>Lima<li role=option>Lima Norte</ul></div>""",
        """
        - {act: select, target: Land, value: Peru}
        - {act: select, target: Tags, value: [b, c]}
        - {act: select, target: Post, value: Sea}
        - {act: select, target: Days, value: Tue}
        - {act: select, target: Size, value: XL}
        - {act: select, target: Town, value: Lima}
        - {act: click, target: Save}
        """,
    )
    assert told() == ["b,c", "Tue true", "Mon false", "XL", "Lima"]
    assert site.posts[-1].form == {"land": "pe", "tags": "c", "post": "sea"}


def test_files_go_into_a_hidden_input_or_through_a_chooser(play, site, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"content of {name}")
    play(
        """<form method=post action=/save enctype=multipart/form-data>
        <label>Scans <input type=file name=scans multiple hidden></label>
        <input type=file name=extra id=extra hidden>
        <button type=button onclick="extra.click()">Attach</button> <button>Save</button></form>""",
        """
        - {act: upload, target: Scans, value: [a.txt, b.txt]}
        - {act: upload, target: Attach, value: c.txt}
        - {act: click, target: Save}
        """,
    )
    parts = site.posts[0].body.decode().split("Content-Disposition")[1:]
    for part, field, name in zip(parts, ("scans", "scans", "extra"), "abc", strict=True):
        assert f'name="{field}"; filename="{name}.txt"' in part
        assert f"content of {name}" in part


BUSY_UPLOAD = """<form method=post action=/save><input type=hidden name=files id=count value=0>
<button type=button onclick="extra.click()">Attach</button> <button>Save</button></form>
<input type=file id=extra hidden onchange="count.value++; this.value = ''">
<script>setInterval(() => { for (const t = Date.now(); Date.now() < t + 20; ); })</script>"""


@pytest.mark.parametrize("framed", [False, True], ids=["page", "frame of another site"])
def test_a_chooser_is_not_missed_on_a_busy_page(play, site, tmp_path, framed):
    """Of the work that waits for a busy page, Chromium takes input first."""
    (tmp_path / "a.txt").write_text("a scan")
    site.pages["/busy"] = BUSY_UPLOAD
    page = f"<iframe src={site.other_url}/busy></iframe>" if framed else BUSY_UPLOAD
    play(page, "- {act: upload, target: Attach, value: a.txt}\n" * 10 + SAVE)
    assert site.posts[0].body == b"files=10"
