"""Grids and lists that draw only some of their rows: collected by scrolling, or refused."""

import json

import pytest

# Rows 31 to 33 are alike in every way, and "Acme" is in the second row and in the last.
ROWS = [
    {"No": "same" if 30 <= n <= 32 else f"INV-{100 + n}", "Firm": "Acme" if n in (1, 59) else "Elm"}
    for n in range(60)
]
VIRTUAL = """<button onclick="tell(pane.scrollTop)">Where</button>
<div role=ROLE id=grid>HEADER<div id=pane style="height:200px;overflow:auto">
<div id=room style="position:relative"></div></div></div>
<style>#room > * { position: absolute; height: 20px }
#grid span { display: inline-block; width: 90px }</style>
<script>
const rows = ROWS, options = OPTIONS;
const scroller = options.window ? document.scrollingElement : pane;
if (options.window) pane.style = "";
if (options.count) grid.ariaRowCount = options.count;
room.style.height = `${20 * rows.length}px`;
function draw() {
  const first = Math.max(0, Math.floor(scroller.scrollTop / 20) - (options.window ? 4 : 1));
  room.innerHTML = rows.slice(first, first + (options.window ? 20 : 13)).map((row, n) =>
    `<div ${options.bare ? "" : "role=row"} ${options.count ? `aria-rowindex=${first + n + 2}` : ""}
      style="top:${20 * (first + n)}px" onclick="tell('${row.No}')">` +
    Object.values(row).map((text) =>
      `<span ${options.bare ? "" : "role=gridcell"}>${text}</span>`).join("") +
    "</div>").reverse().join("");
}
addEventListener("scroll", () => (options.delay ? setTimeout(draw, options.delay) : draw()), true);
scroller.scrollTop = options.start ?? 0;
draw();
</script>"""
HEADER = "<div role=row><span role=columnheader>No</span><span role=columnheader>Firm</span></div>"
READ = "- {observe: {role: table}, read: table, as: rows}\n"


def virtual(role="grid", **options):
    html = VIRTUAL.replace("ROLE", role).replace("HEADER", HEADER if role == "grid" else "")
    return html.replace("ROWS", json.dumps(ROWS)).replace("OPTIONS", json.dumps(options))


@pytest.mark.parametrize(
    "options", [{"count": 61}, {}, {"bare": True}, {"delay": 80}], ids=json.dumps
)
def test_a_virtual_grid_is_collected_and_left_where_it_was(play, told, options):
    steps = READ + "- {act: click, target: Where}"
    result = play(virtual(start=400, **options), steps, outputs=["rows"])
    assert result.outputs["rows"] == ROWS
    assert told() == ["400"]


def test_a_grid_that_scrolls_with_the_window_is_collected(play):
    result = play(virtual(window=True), READ, outputs=["rows"], app="viewport: [600, 300]")
    assert result.outputs["rows"] == ROWS


def test_one_page_is_read_whole_but_only_on_request(play):
    paged = virtual(count=500)
    assert "only 60 of its 499 rows" in str(play(paged, READ, status="failed").error)
    result = play(paged, READ.replace("as:", "rows: shown, as:"), outputs=["rows"])
    assert result.outputs["rows"] == ROWS


def test_searches_cover_the_rows_that_are_not_drawn(play, told):
    steps = """
        - expect: {text: INV-999, exists: false}
        - expect: {role: row, has: same, count: 3}
        - {observe: {text: {matches: ^Ac}}, read: count, as: acme}
        - {observe: {role: row}, read: count, rows: shown, as: drawn}
        - {act: click, target: Where, if: {text: INV-150}}
        - {act: click, target: {role: row, has: INV-150}}
    """
    result = play(virtual(), steps, outputs=["acme", "drawn"])
    assert result.outputs == {"acme": 2, "drawn": 14}
    assert told() == ["0", "INV-150"]


@pytest.mark.parametrize(
    ("options", "step", "why"),
    [
        ({}, "expect: {role: row, has: INV-158, exists: false}", "still there"),
        ({"role": "none", "bare": True}, "expect: {text: INV-158, exists: false}", "still there"),
        ({}, "act: click, target: {role: row, has: Acme}", "2 elements match"),
        ({}, "act: click, target: {role: row, nth: -1}", "nth cannot count"),
        ({}, "observe: {role: row}, all: true, as: rows", "only 14 of 61 are drawn"),
        ({"count": 500}, "expect: {text: INV-400, exists: false}", "only one page"),
    ],
)
def test_the_drawn_rows_prove_nothing_about_the_rest(play, told, options, step, why):
    error = str(play(virtual(**options), f"- {{{step}, timeout: 3s}}", status="failed").error)
    assert why in error or "time ran out" in error
    assert told() == []


def test_searches_that_cannot_concern_a_paged_grid_are_decided(play, told):
    steps = """
        - expect: {role: dialog, exists: false}
        - expect: {role: button, name: Retry, exists: false}
        - expect: {css: .spinner, exists: false}
        - expect: {text: Saving…, exists: false}
        - expect: {text: INV-400, within: Where, exists: false}
        - expect: {role: button, count: 1}
        - expect: {role: columnheader, count: 2}
        - {act: click, target: {role: row, has: INV-103}}
    """
    play(virtual(count=500), steps)
    assert told() == ["INV-103"]
