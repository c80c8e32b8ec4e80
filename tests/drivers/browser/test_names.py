"""Names, judged by Chromium's own accessibility tree."""

import itertools
import random

import pytest

from runner.ui.targets import normalize

STYLE = """<meta charset=utf-8><style>
  .before::before { content: attr(data-text) } .after::after { content: " more" }
  .block::before { content: "Top"; display: block } .alt::before { content: "★" / "Starred" }
  .upper { text-transform: uppercase } svg, img { width: 9px; height: 9px }
</style><script>
  customElements.define("x-field", class extends HTMLElement { static formAssociated = true });
</script>"""
# In these, {w} is a new word, {in} is more markup, and {ref} is the id of an element elsewhere.
PIECES = [
    "{w}",
    "{w} ",
    " {w}&shy;{w} ",
    "<span>{in}</span>",
    "<b>{in}</b> ",
    "<div>{in}</div>",
    "<span style='display:inline-block'>{in}</span>",
    "{w}<br>{w}",
    "<img alt={w}>",
    "<img alt=''>",
    "<svg><title>{w}</title></svg>",
    "<svg role=img aria-labelledby={ref}></svg>",
    "<svg aria-labelledby={ref}></svg>",
    "<span aria-label={w}>{in}</span>",
    "<span role=img aria-label={w}>{w}</span>",
    "<span aria-labelledby={ref}>{w}</span>",
    "<span hidden>{w}</span>",
    "<span aria-hidden=true>{w}</span>",
    " <span style='visibility:hidden'>{w}</span>",
    "<span class=before data-text={w}>{in}</span>",
    "<span class=after>{in}</span>",
    "<span class=upper>{w}</span>",
    "<i class=alt></i>",
    "<input value={w}>",
    "<select><option>{w}<option selected>{w}</select>",
    "<span role=slider aria-valuenow=3 aria-valuetext={w}></span>",
    "<sup>{w}</sup>",
]
REFERENCED = [
    "<p id={id}>{in}</p>",
    "<span id={id} aria-label={w}>{w}</span>",
    "<img id={id} alt={w}>",
    "<input id={id} value={w}>",
    "<span id={id} hidden>{w}</span>",
    "<div id={id} hidden>{w} <b>{w}</b> <img alt={w}></div>",
    "<span id={id} aria-hidden=true>{w}</span>",
    "<span id={id} title={w}></span>",
]
SUBJECTS = [
    "<button id={id}>{in}</button>",
    "<a href=# id={id}>{in}</a>",
    "<h2 id={id}>{in}</h2>",
    "<div role=tab id={id} title={w}>{in}</div>",
    "<button id={id} class=before data-text={w}></button>",
    "<button id={id} class=block>{in}</button>",
    "<button id={id} aria-label={w}>{in}</button>",
    "<button id={id} aria-labelledby={ref}>{in}</button>",
    "<button id={id} aria-labelledby='{id} {ref}'>{w}</button>",
    "<div role=button id={id} aria-owns={id}o>{in}</div><span id={id}o>{w}</span>",
    "<input id={id} aria-labelledby='{ref} {ref}'>",
    "<input id={id} title={w} placeholder={w}>",
    "<input id={id} type=submit value={w}>",
    "<label for={id}>{in}</label><input id={id}>",
    "<label><input type=checkbox id={id}>{in}</label>",
    "<label for={id}>{in}</label><x-field id={id} role=textbox tabindex=0>{w}</x-field>",
    "<fieldset id={id}><legend>{in}</legend></fieldset>",
]


class Markup:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._numbers = itertools.count()
        self.elsewhere = []

    def fill(self, template, own_id="", depth=0):
        start, *rest = template.replace("{id}", own_id).split("{")
        pairs = (part.split("}", 1) for part in rest)
        return start + "".join(self._part(key, depth) + after for key, after in pairs)

    def _part(self, key, depth):
        if key == "w" or (key == "in" and depth > 2):
            return f"w{next(self._numbers)}x"
        if key == "in":
            pieces = self._random.choices(PIECES, k=self._random.randint(1, 3))
            return "".join(self.fill(piece, depth=depth + 1) for piece in pieces)
        own_id = f"r{next(self._numbers)}"
        self.elsewhere.append(self.fill(self._random.choice(REFERENCED), own_id, depth + 1))
        return own_id


def names_in_chromium(web):
    """The name of each element that has an id, from the browser that the driver has opened."""

    async def ask():
        page = web.driver._tabs.current.page
        session = await page.context.new_cdp_session(page)
        document = await session.send("DOM.getDocument", {"depth": -1})
        return document["root"], (await session.send("Accessibility.getFullAXTree"))["nodes"]

    root, tree = web.driver._thread.run(ask(), 60)
    ids, nodes = {}, [root]
    for node in nodes:
        nodes += node.get("children", [])
        attributes = node.get("attributes", [])
        ids[node["backendNodeId"]] = dict(zip(attributes[::2], attributes[1::2], strict=True)).get(
            "id"
        )
    return {
        ids.get(node.get("backendDOMNodeId")): normalize(node.get("name", {}).get("value", ""))
        for node in tree
    }


@pytest.mark.parametrize("seed", [1, 2])
def test_the_name_that_chromium_gives_finds_the_element(opened, seed):
    markup = Markup(seed)
    subjects = {f"s{n}": markup.fill(each, f"s{n}") for n, each in enumerate(SUBJECTS * 6)}
    blocks = [*subjects.values(), *markup.elsewhere]
    web = opened(STYLE + "".join(f"<div>{block}</div>" for block in blocks))
    names = names_in_chromium(web)
    named = [key for key in subjects if names[key]]
    assert len(named) > 90
    missed = [
        f"{subjects[key]}\n  is {names[key]!r}, not {web.one({'id': key}).name!r}"
        for key in named
        if web.ids({"id": key, "name": names[key]}) != [key]
    ]
    assert not missed, "\n".join(missed)


def test_both_names_match_on_a_large_page_and_the_steadier_is_reported(opened):
    web = opened(
        STYLE
        + "<a href=#>Filler</a>" * 60
        + """<button id=a class=before data-text=Send></button>
        <button id=b class=before data-text=→>Next</button>
        <button id=c class=upper>Save</button>
        <button id=d aria-labelledby=logo>Go</button> <img id=logo alt=Home>
        <label><input type=checkbox id=e> Repeat <input value=3> times</label>
        <label for=f>Colour</label><x-field id=f role=textbox>red</x-field>
        <label><input type=checkbox id=g> Use <input type=password value=hunter2></label>
        <label>Steuer&shy;nummer&#x200b; <input id=h></label>"""
    )
    for key, reported, other in [
        ("a", "Send", "Send"),
        ("b", "Next", "→Next"),
        ("c", "Save", "SAVE"),
        ("d", "Home", "Go"),
        ("e", "Repeat times", "Repeat 3 times"),
        ("f", "Colour", "Colour"),
        ("g", "Use", "Use"),
        ("h", "Steuernummer", "Steuer\u00adnummer"),
    ]:
        assert web.one({"id": key}).name == reported
        assert web.ids(reported) == web.ids(other) == [key]
    assert web.ids({"label": "Colour"}) == ["f"]
    assert web.ids({"name": {"contains": "hunter2"}}) == []


def test_raised_digits_do_not_join_the_number_beside_them(opened):
    texts = {
        "$19<sup>99</sup>": "$19⁹⁹",
        "<b>19</b><span><span style='position:relative;top:-5px'>999</span></span>": "19⁹⁹⁹",
        "<sup>1</sup>250": "¹250",
        "10<sub>2</sub>": "10₂",
        "$19.<sup>99</sup>": "$19.99",
        "5 m<sup>2</sup>, 1<sup>st</sup>, 1<b>2</b>": "5 m2, 1st, 12",
    }
    web = opened("<meta charset=utf-8>" + "".join(f"<p>{html}</p>" for html in texts))
    assert [each.text for each in web.find({"role": "paragraph"}).elements] == list(texts.values())
