import threading

import pytest

from runner.base.clock import Deadline
from runner.drivers.driver import NoAnswer, NotReady, Unsupported
from runner.ui.actions import Action

FORM = """
    <h1>Order <span>17</span></h1>
    <nav><a href="/next"><span>Next</span></a>
    <button title=Print><svg width=9 height=9></svg></button></nav>
    <label>Name <input value=" Acme "></label> <p>Notes: <textarea>two\nlines</textarea></p>
    <input type=password aria-label=Password value=hunter2>
    <fieldset><legend>Post</legend><label><input type=radio name=p checked> Air</label></fieldset>
    <select data-testid=land><option value=de>Germany</select> <div>Loose <b>words</b></div>
    <iframe src="OTHER/inner"></iframe>
"""


def test_a_large_table_is_read_exactly_in_one_step(play):
    head = "".join(f"<th>C{column}" for column in range(13))
    body = "".join("<tr>" + "".join(f"<td>{r}.{c:02}" for c in range(13)) for r in range(400))
    result = play(
        f"<table><thead><tr>{head}<tbody>{body}</table>",
        "- {observe: {role: table}, read: table, as: rows}",
        outputs=["rows"],
    )
    assert result.outputs["rows"] == [
        {f"C{c}": f"{r}.{c:02}" for c in range(13)} for r in range(400)
    ]


def test_tables_keep_their_columns_and_a_part_is_refused(opened):
    web = opened("""
        <table id=spans>
          <thead><tr><th rowspan=2>Firm<th colspan=2>Sum<tr><th>Net<th>Tax</thead>
          <tr><td rowspan=2>Acme<td>1<td><input value=2> <tr><td colspan=2>free
          <tr hidden><td>Gone <tr><td><table><tr><td>in<td>side</table><td>3<td>4
        </table>
        <div role=grid id=aria>
          <div role=row><span role=columnheader>A</span><span role=columnheader>B</span></div>
          <div><div role=row><span role=gridcell>1</span><span role=gridcell>2</span></div></div>
        </div>
        <div role=grid id=counted aria-rowcount=900><div role=row><b role=gridcell>1</b></div></div>
        <div style="height: 99px; overflow: auto"><table id=padded>
          <tr><th>A <tr><td>1 <tr style="height: 9000px"><td></table></div>
    """)

    def read(name):
        return web.driver.read(web.one({"id": name}), "table", web.soon)

    assert read("spans") == [
        ["Firm", "Sum Net", "Sum Tax"],
        ["Acme", "1", "2"],
        ["Acme", "free", ""],
        ["in side", "3", "4"],
    ]
    assert read("aria") == [["A", "B"], ["1", "2"]]
    for virtual in ("counted", "padded"):
        with pytest.raises(Unsupported, match="cannot be read whole"):
            read(virtual)


def test_whatever_a_snapshot_says_of_an_element_finds_that_element(opened, page):
    page("<button>Inner</button> Code <input>", "/inner")
    web = opened(FORM)
    snapshot = web.driver.snapshot(None, web.soon, limit=500)
    elements = [node.element for node, _ in snapshot.walk()]
    assert snapshot.cut is None
    assert {'button "Inner"', 'textbox "Code"', 'button "Print"', 'radiogroup "Post"'} <= {
        str(element) for element in elements
    }
    for element in elements:
        for key in ("name", "label", "id", "text"):
            if value := getattr(element, key):
                assert element in web.find({"role": element.role, key: value}, limit=50).elements
    assert "hunter2" not in repr(elements)
    short = web.driver.snapshot(None, web.soon, limit=5)
    assert short.cut
    assert len(list(short.walk())) == 5


def test_values_are_exact_and_a_password_is_never_read(opened, page):
    page("<button><b>Inner</b></button>", "/inner")
    web = opened(FORM)

    def read(target, what, name=""):
        return web.driver.read(web.one(target), what, web.soon, name)

    assert read({"label": "Name"}, "value") == " Acme "
    assert read({"label": "Notes"}, "value") == "two\nlines"
    assert read({"id": "land"}, "value") == "Germany"
    assert read("Next", "attribute", "href") == "/next"
    assert read("Next", "attribute", "rel") is None
    for what in ("text", "value", "attribute"):
        with pytest.raises(Unsupported, match="password"):
            read({"label": "Password"}, what, "value")
    inner = web.one("Inner")
    x, y, width, height = inner.box
    assert web.driver.element_at(x + width / 2, y + height / 2, web.soon) == inner


def test_an_element_that_became_another_is_not_ready(opened):
    web = opened("""<button id=a>Save</button>
        <button onclick="a.textContent = 'Delete all'">Swap</button>""")
    save, swap = (Action(verb="click", element=web.one(name)) for name in ("Save", "Swap"))
    web.driver.prepare(swap, web.soon)
    web.driver.send(swap, web.soon)
    with pytest.raises(NotReady, match="has changed"):
        web.driver.prepare(save, web.soon)


def test_waiting_sleeps_through_quiet_and_wakes_on_a_change_in_a_frame(opened, page, site):
    go = threading.Event()
    site.pages["/go"] = lambda _: go.wait() and "Ready"
    page(
        """<div id=host></div><script>
        const root = host.attachShadow({mode: "open"});
        fetch("/go").then((reply) => reply.text()).then((text) => (root.innerHTML = `<p>${text}`));
        </script>""",
        "/inner",
    )
    web = opened('<iframe src="OTHER/inner"></iframe>')
    assert web.find("Ready").count == 0
    while web.driver.wait(Deadline.after(0.3)):
        pass
    go.set()
    # Shorter than the poll for changes that fire no event, so only an event gives True.
    assert any(web.driver.wait(Deadline.after(0.3)) for _ in range(60))
    assert web.find("Ready").count == 1


def test_a_page_in_an_endless_loop_gives_no_answer_and_spoils_no_other(opened):
    web = opened('<button onclick="for (;;);">Spin</button>')
    spin = Action(verb="click", element=web.one("Spin"))
    web.driver.prepare(spin, web.soon)
    with pytest.raises(NoAnswer):
        web.driver.send(spin, Deadline.after(0.5))
    web.driver.close()
    assert opened("<p>Fine</p>").find("Fine").count == 1
