"""Tables read in the order, and under the headers, that a person sees."""

import pytest

from runner.drivers.driver import NotReady, Unsupported

HEAD = "<thead><tr><th>No<th>Sum</thead>"
BODY = "<tr><td>R1<td>5<tr><td>R2<td>6"
BOTH = [["No", "Sum"], ["R1", "5"], ["R2", "6"]]
UNNAMED = [["", ""], *BOTH[1:]]


def row(cells, role="gridcell", index=None, style=""):
    """`cells` maps a place, from 1, to a text. Only a row with an index numbers its cells."""
    inner = "".join(
        f"<div role={role} {f'aria-colindex={place}' if index else ''}"
        f" style='position:absolute;width:90px;left:{place * 90}px'>{text}</div>"
        for place, text in cells.items()
    )
    numbered = f"aria-rowindex={index}" if index else ""
    return f"<div role=row {numbered} style='height:20px;{style}'>{inner}</div>"


def grid(*rows, attributes=""):
    style = "position:relative;height:80px"
    return f"<div id=t role=grid {attributes} style='{style}'>{''.join(rows)}</div>"


def at(top):
    return f"position:absolute;top:{top}px"


NAMES = row({1: "No", 2: "Sum"}, "columnheader")
NUMBERED = row({1: "No", 2: "Sum"}, "columnheader", 1)
SCROLLING = "<div style='max-height:90px;overflow:auto'>"
READ = {
    "split, named by the body": (
        f"<table>{HEAD}</table>{SCROLLING}<table id=t>{BODY}</table></div>",
        BOTH,
    ),
    "split, named by the header": (
        f"<table id=t>{HEAD}</table>{SCROLLING}<table>{BODY}</table></div>",
        BOTH,
    ),
    "split, named by a wrapper": (
        f"<div id=t><table>{HEAD}</table><table>{BODY}</table></div>",
        BOTH,
    ),
    "empty, above another table": (
        f"<table id=t>{HEAD}</table><table>{HEAD}{BODY}</table>",
        BOTH[:1],
    ),
    "empty, above some text": (
        f"<table id=t>{HEAD}</table><div><p>Page 1 of 1<p>Help</div>",
        BOTH[:1],
    ),
    "hidden header": (f"<table id=t>{HEAD.replace('<thead', '<thead hidden')}{BODY}</table>", BOTH),
    "no header": (f"<table id=t>{BODY}</table>", UNNAMED),
    "no header, a bold first record": (
        f"<table id=t><tr style='font-weight:bold'>{BODY[4:]}</table>",
        UNNAMED,
    ),
    "no header, only words": (
        "<table id=t><tr><td>Ann<td>Rome<tr><td>Bob<td>Oslo</table>",
        [["", ""], ["Ann", "Rome"], ["Bob", "Oslo"]],
    ),
    "plain cells above figures": (f"<table id=t><tr><td>No<td>Sum{BODY}</table>", BOTH),
    "bold cells above words": (
        "<table id=t><tr><td><b>Who</b><td><b>Where</b><tr><td>Bob<td>Oslo</table>",
        [["Who", "Where"], ["Bob", "Oslo"]],
    ),
    "a title": (f"<table id=t><tr><th colspan=2>Bills<tr><td>No<td>Sum{BODY}</table>", BOTH),
    "a group's caption": (
        f"<table id=t><tr><th>No<th>Sum<tr><th colspan=2>May{BODY}</table>",
        [BOTH[0], ["May", ""], *BOTH[1:]],
    ),
    "totals first": (
        f"<table id=t>{HEAD}<tr><th>All<th>11{BODY}</table>",
        [BOTH[0], ["All", "11"], *BOTH[1:]],
    ),
    "a footer before the body": (
        f"<table id=t>{HEAD}<tfoot><tr><td>All<td>11<tbody>{BODY}</table>",
        [*BOTH, ["All", "11"]],
    ),
    "an empty corner": (
        "<table id=t><tr><td><th>Q1<tr><th>North<td>5</table>",
        [["", "Q1"], ["North", "5"]],
    ),
    "sideways": ("<table id=t><tr><th>No<td>R1<td>R2<tr><th>Sum<td>5<td>6</table>", BOTH),
    "pairs": (
        "<table id=t><tr><td>No:<td>R1<td>Sum:<td>5<tr><td>Due:<td>May</table>",
        [["No", "Sum", "Due"], ["R1", "5", "May"]],
    ),
    "sort marks and filters": (
        "<table id=t><thead><tr><th>No ▲<th>Sum<i aria-hidden=true>sort</i>"
        "<i style='position:absolute;width:1px;height:1px;overflow:hidden'>ascending</i>"
        f"<tr><td><input value=R><td><select><option>Any</select></thead>{BODY}</table>",
        BOTH,
    ),
    "a placeholder": (f"<table id=t>{HEAD}<tr><td colspan=2>Keine Daten</table>", BOTH[:1]),
    "drawn in another order": (
        grid(NAMES, row({2: 6, 1: "R2"}, style=at(40)), row({1: "R1", 2: 5}, style=at(20))),
        BOTH,
    ),
    "a cell left out": (grid(NAMES, row({2: 5})), [BOTH[0], ["", "5"]]),
    "pinned columns": (
        grid(
            NUMBERED,
            *(row({2: n + 4}, index=n + 1, style=at(20 * n)) for n in (1, 2)),
            *(row({1: f"R{n}"}, index=n + 1, style=at(20 * n)) for n in (1, 2)),
            attributes="aria-rowcount=3 aria-colcount=2",
        ),
        BOTH,
    ),
    "ticks and icons": (
        "<table id=t><tr><th>Paid<tr><td><input type=checkbox checked><tr><td><input type=checkbox>"
        "<tr><td><b role=checkbox aria-checked=mixed style='padding:5px'></b>"
        "<tr><td><img alt=Yes width=9 height=9>"
        "<tr><td><svg width=9 height=9><title>No</title></svg>"
        "<tr><td><i class=tick></i><tr><td><img alt=Flag width=9 height=9> Peru"
        "<tr><td><label><input type=radio name=r>A</label>"
        "<label><input type=radio name=r checked>B"
        "</label></table><style>.tick::before { content: '✓' }</style>",
        [["Paid"], ["true"], ["false"], ["mixed"], ["Yes"], ["No"], ["✓"], ["Peru"], ["B"]],
    ),
}
REFUSED = {
    "one page": (
        grid(NUMBERED, row({1: "R1", 2: 5}, index=2), attributes="aria-rowcount=9"),
        "rows: shown",
    ),
    "an unknown length": (
        grid(NAMES, row({1: "R1", 2: 5}), attributes="aria-rowcount=-1"),
        "may have more",
    ),
    "some columns": (grid(NAMES, row({1: "R1", 2: 5}), attributes="aria-colcount=9"), "9 columns"),
    "rows without cells": (
        f"<table id=t>{HEAD}</table><div><div>R1 5</div><div>R2 6</div></div>",
        "cannot be told apart",
    ),
    "loading": (f"<table id=t>{HEAD}<tr><td colspan=2>Loading…</table>", "still loading"),
    "an error": (
        f"<table id=t>{HEAD}<tr><td colspan=2>Could not load</table>",
        "in place of its rows",
    ),
}


def read_each(opened, cases):
    """All on one page, which saves starting one for each."""
    html = "".join(
        f"<section><h2>{name}</h2>{html.replace('id=t', f'id=t{n}')}</section>"
        for n, (name, (html, _)) in enumerate(cases.items())
    )
    web = opened(f"<meta charset=utf-8>{html}")
    for n, name in enumerate(cases):
        try:
            yield name, web.driver.read(web.one({"id": f"t{n}"}), "table", web.soon)
        except (NotReady, Unsupported) as refusal:
            yield name, refusal.message


def test_a_table_reads_as_a_person_sees_it(opened):
    wrong = [f"{name}: {rows}" for name, rows in read_each(opened, READ) if rows != READ[name][1]]
    assert not wrong, "\n".join(wrong)


def test_a_table_that_cannot_be_read_whole_says_why(opened):
    for name, message in read_each(opened, REFUSED):
        assert REFUSED[name][1] in message, name


@pytest.mark.parametrize(
    "icon",
    [
        "<svg width=9 height=9><path d='M0 0 L9 {}'/></svg>",
        "<i style='display:inline-block;width:9px;height:9px;background:#{}00'></i>",
    ],
)
def test_icons_without_names_read_alike_only_if_they_look_alike(opened, icon):
    rows = "".join(f"<tr><td>R<td>{icon.format(n) if n else ''}" for n in (1, 9, 1, 0))
    web = opened(f"<table>{HEAD}{rows}</table>")
    _, tick, cross, again, nothing = web.driver.read(web.one({"role": "table"}), "table", web.soon)
    assert tick == again != cross
    assert nothing == ["R", ""] not in (tick, cross)


def test_the_parts_of_a_table_or_row_are_one_target(opened):
    assert opened(READ["split, named by the body"][0]).ids({"role": "table"}) == ["t"]
    web = opened(READ["pinned columns"][0])
    assert web.find({"role": "row"}).count == 3
    assert web.one({"role": "cell", "name": "6", "within": {"role": "row", "has": "R2"}})
