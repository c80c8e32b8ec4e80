import pytest

from runner.drivers.driver import Unsupported
from tests.support.site import Reply


def test_text_is_matched_whole_and_literally(opened):
    page = opened("""
        <p id=net>Total (net) $6.00</p> <p id=more>Total (net) $6.00 due</p>
        <button id=save><b>Save</b></button> <button id=all>Save all</button> <p id=word>Save</p>
        <p id=spaced> Cafe\u0301&nbsp;
          <i>crème</i></p> <p id=street>Straße 7</p> <div id=blocks><p>one</p><p>two</p></div>
    """)
    assert page.ids("Total (net) $6.00") == ["net"]
    assert page.ids("Save") == ["save"]
    assert page.ids({"text": "Save"}) == ["save", "word"]
    assert page.ids({"text": {"contains": "(net)"}}) == ["net", "more"]
    assert page.ids("Café crème") == ["spaced"]
    assert page.ids({"text": {"equals": "STRASSE 7", "ignore_case": True}}) == ["street"]
    assert page.ids("one two") == ["blocks"]
    assert page.ids({"role": "button", "nth": -1}) == ["all"]
    assert page.ids({"role": "button", "nth": 3}) == []
    assert page.ids({"text": {"matches": r"(?i)\A(?P<word>stra\w+)\s\d\Z"}}) == ["street"]
    with pytest.raises(Unsupported, match="no CSS selector"):
        page.find({"css": "p["})


def test_a_large_page_gives_the_same_matches_as_a_small_one(opened):
    """Only a large page is narrowed down by its raw text first."""
    html = """
        <button id=split><i hidden>x</i><b>Sa</b>ve</button> <input id=native type=submit>
        <a id=icon href=#><svg width=9 height=9><title>Print</title></svg></a>
        <a id=pictured href=#><img alt=Home width=9 height=9> page</a>
        <span id=caption hidden>Far</span> <button id=pointed aria-labelledby=caption></button>
        <label for=tied>* Élan:</label> <input id=tied value=Typed>
        <select id=list><option>Peru</select> <p id=shadow></p> <b id=tip title=Hint>?</b>
        <script>shadow.attachShadow({mode: "open"}).textContent = "Deep"</script>
    """
    wanted = {"Save": "split", "Submit": "native", "Print": "icon", "Home page": "pictured"}
    wanted |= {"Far": "pointed", "* Élan:": "tied", "Typed": "tied", "Peru": "list"}
    wanted |= {"Deep": "shadow", "Hint": "tip"}
    for filler in ("", "<p>Filler <input>" * 40):
        web = opened(html + filler)
        assert {text: web.ids(text) for text in wanted} == {t: [i] for t, i in wanted.items()}
        assert web.ids({"label": {"equals": "* éLAN", "ignore_case": True}}) == ["tied"]


def test_only_what_is_displayed_counts(opened):
    page = opened("""
        <button hidden>Go</button> <button style="visibility: hidden">Go</button>
        <details><summary>More</summary><button>Go</button></details>
        <div style="height: 0; overflow: hidden"><button>Go</button></div>
        <button style="position: absolute; left: -9999px">Go</button>
        <div style="display: contents"><button id=contents>Go</button></div>
        <button id=far style="margin-top: 3000px">Go<span hidden>ne</span></button>
    """)
    assert page.ids("Go") == ["contents", "far"]


def test_two_matches_get_no_click_and_are_listed(play, told):
    result = play(
        """<table><tr><td>Acme<td><button onclick="tell(1)">Edit</button>
           <tr><td>Globex<td><button onclick="tell(2)">Edit</button></table>""",
        "- {act: click, target: Edit, timeout: 300ms}",
        status="failed",
    )
    assert told() == []
    assert str(result.error).count('button "Edit"') == 2


def test_a_label_is_declared_else_a_placeholder_else_a_caption_nearby(opened):
    page = opened("""
        <p>Name <input id=loose></p> <p><label>Name: * <input id=declared></label></p>
        <p>City <input id=beside></p> <p><input id=hinted placeholder=City></p>
        <div>From <input id=from> To <input id=to></div>
        <div><b>Due</b> date:</div><div><input id=below></div>
        <div><input id=above><div>Signature</div></div> <div><input id=last><div>Witness</div></div>
        <p><input type=checkbox id=post> Post <input type=checkbox id=mail> Mail</p>
        <p>Cash <input type=checkbox id=cash> Card <input type=checkbox id=card></p>
        <h2>Billing</h2> <label>Street <input id=street></label>
        <button>From</button>
    """)
    wanted = {
        "Name": "declared",
        "City": "hinted",
        "From": "from",
        "To": "to",
        "Due date": "below",
        "Signature": "above",
        "Post": "post",
        "Mail": "mail",
        "Cash": "cash",
        "Card": "card",
    }
    for label, field in wanted.items():
        assert [(each.id, each.label) for each in page.find({"label": label}).elements] == [
            (field, label)
        ]
    assert page.ids({"label": "Due date:"}) == ["below"]
    assert page.ids({"label": "Billing"}) == []


def test_each_value_reaches_its_field_whatever_the_order_of_the_captions(play, site):
    orders = iter([("Genre", "Director", "Year"), ("Year", "Genre", "Director")])

    def form(_request):
        rows = "".join(f"<tr><th>{name}<td><input name={name}>" for name in next(orders))
        return f"<form method=post action=/save><table>{rows}</table><button>Save</button></form>"

    site.pages["/"] = form
    for _ in range(2):
        play(
            None,
            """
            - {act: fill, fields: {Genre: saga, Director: Acme Films, Year: 1999}}
            - {act: click, target: Save}
            """,
        )
    expected = {"Genre": "saga", "Director": "Acme Films", "Year": "1999"}
    assert [post.form for post in site.posts] == [expected, expected]


def test_a_field_in_a_shadow_root_in_a_foreign_frame_is_filled_and_not_its_decoy(play, page, told):
    page(
        """<div id=host><span slot=caption>Card</span></div><script>
        host.attachShadow({mode: "open"}).innerHTML = `
          <label><slot name=caption></slot><input></label>
          <button onclick="tell('real ' + this.previousElementSibling.control.value)">Pay</button>`
        </script>""",
        "/inner",
    )
    play(
        """<label hidden>Card <input oninput="tell('decoy')"></label>
        <iframe src="OTHER/inner"
          style="margin-top: 2000px; border: 9px solid; scale: 0.8"></iframe>""",
        """
        - {act: fill, target: Card, value: 4111}
        - {act: click, target: Pay}
        """,
    )
    assert told() == ["real 4111"]


def test_within_has_and_nth_reach_across_frames(opened, page):
    page("<p>Globex</p><button id=second>Open</button><iframe src=/deep></iframe>", "/inner")
    page("<button id=third>Open</button> <p>Initech</p>", "/deep")
    web = opened("""
        <section id=a><button id=first>Open</button></section>
        <section id=b><iframe src="OTHER/inner" height=400></iframe></section>
        <section id=c><button id=fourth>Open</button></section>
    """)
    assert web.ids("Open") == ["first", "second", "third", "fourth"]
    assert web.ids({"name": "Open", "nth": -2}) == ["third"]
    assert web.ids({"name": "Open", "within": {"id": "b"}}) == ["second", "third"]
    assert web.ids({"css": "section", "has": "Initech"}) == ["b"]
    section = {"css": "section", "has": {"text": {"matches": "^Glob"}}}
    assert web.ids({"role": "button", "within": section, "nth": 1}) == ["second"]


def test_a_frame_that_never_loads_hides_no_absence_and_blocks_no_narrow_search(opened, site):
    def endless():
        yield b"<p>Advert</p>" + b" " * 2000
        site.closing.wait()

    site.pages["/advert"] = lambda _: Reply(endless())
    web = opened("<main><button id=go>Go</button></main><iframe src=/advert></iframe>")
    assert web.find("Gone").cut
    assert web.ids({"name": "Go", "within": {"role": "main"}}) == ["go"]


def test_a_modal_dialog_shuts_out_the_rest(opened):
    web = opened("""
        <button id=behind>OK</button><button>Other</button>
        <dialog id=box><h2>Confirm</h2><button id=inside>OK</button></dialog>
        <script>box.showModal()</script>
    """)
    assert web.ids("OK") == ["inside"]
    assert web.ids("Other") == []
    assert web.ids({"role": "dialog", "name": "Confirm"}) == ["box"]
    web = opened("""
        <button id=behind>OK</button>
        <div role=alertdialog aria-modal=true><button id=inside>OK</button></div>
        <ul role=listbox><li role=option id=portal>Paris</ul>
    """)
    assert web.ids("OK") == ["inside"]
    assert web.ids("Paris") == ["portal"]


def test_a_page_cannot_break_the_finder_with_its_policy_or_its_builtins(play, site):
    site.pages["/old.js"] = Reply(
        """Array.from = Array.prototype.map = Array.prototype.filter = () => { throw 1 };
        Array.prototype.toJSON = () => "array";
        window.JSON = window.Map = window.Promise = window.eval = window.getComputedStyle = null;
        Element.prototype.getBoundingClientRect = null;""",
        headers={"Content-Type": "text/javascript"},
    )
    site.pages["/"] = Reply(
        """<script src=/old.js></script><form method=post action=/save>
        Name <input name=id> Kind <input name=children> <button>Save</button></form>""",
        headers={"Content-Security-Policy": "default-src 'self'"},
    )
    play(None, "[{act: fill, fields: {Name: Acme, Kind: firm}}, {act: click, target: Save}]")
    assert site.posts[0].form == {"id": "Acme", "children": "firm"}
