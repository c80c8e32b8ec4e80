"""Snapshots, points and pictures agree with what `find` matches, and give no password away."""

import json

import pytest

from runner.base.clock import Deadline
from runner.drivers.desktop.boxes import contains, point_in
from runner.ui.actions import Action
from runner.ui.targets import Target, TextMatch
from tests.conformance.order_form import OrderForm


def soon():
    return Deadline.after(60)


def the(driver, target):
    (element,) = driver.find(Target.from_data(target), soon()).elements
    return element


def fill(driver, label, text):
    action = Action(verb="fill", element=the(driver, {"label": label}), text=text)
    driver.prepare(action, soon())
    assert driver.send(action, soon()).misread is None


@pytest.fixture(params=["gtk3", "gtk4", "qt"])
def driver(request, start, tmp_path):
    return start(json.loads(OrderForm(request.param, tmp_path).app)["launch"])


def test_every_description_finds_the_element_that_it_describes(driver):
    seen = set()
    for node, _ in driver.snapshot(None, soon(), limit=2000).walk():
        element = node.element
        for key in ("name", "label", "id", "text"):
            words = getattr(element, key)
            # Two of each kind stand for the sixty rows and thirty lines.
            kind = (element.role, key, words if element.label else len(words) % 2)
            if words and len(words) < 500 and kind not in seen:
                seen.add(kind)
                target = Target(role=element.role, **{key: TextMatch(words)})
                found = driver.find(target, soon(), limit=20)
                assert element.handle in [each.handle for each in found.elements], str(target)
    assert {"button", "textbox", "cell", "treeitem", "tab"} <= {role for role, _, _ in seen}


def test_a_point_gives_the_control_under_it(driver):
    targets = ["Save all", {"label": "City"}, {"role": "cell", "name": "INV-003"}, "Letters"]
    for element in (the(driver, target) for target in targets):
        under = driver.element_at(*point_in(element.box), soon())
        assert driver.read(under, "text", soon()) == element.text
        assert under.handle == element.handle or element.role == "cell"
    assert driver.element_at(2, 2, soon()) is None


def test_passwords_and_secrets_are_marked_in_pictures_and_absent_from_text(driver):
    fill(driver, "Password", "open sesame")
    fill(driver, "City", "the hidden city")
    password = the(driver, {"label": "Password"})
    assert password.password
    readings = [driver.read(password, what, soon()) for what in ("text", "value")]
    readings.append(driver.read(the(driver, {"role": "window"}), "text", soon()))
    assert "sesame" not in repr((readings, driver.snapshot(None, soon(), limit=200)))

    picture = driver.picture(None, soon(), is_secret=lambda t: "hidden" in t or t == "INV-004")

    def is_private(target):
        point = point_in(the(driver, target).box)
        return any(contains(box, *point) for box in picture.private)

    secret = [{"label": "Password"}, {"label": "City"}, {"role": "cell", "name": "INV-004"}]
    assert all(map(is_private, secret))
    assert not any(map(is_private, ["Save all", {"role": "cell", "name": "INV-006"}]))
    assert picture.load().size == picture.area[2:] == (1200, 720)


def test_a_picture_shows_nothing_of_another_app(start, ledger, plain):
    driver = start(ledger.launch)
    book = the(driver, "Book")
    alone = driver.picture(None, soon(), still=True).load()
    start(plain.launch)
    beside = driver.picture(None, soon()).load()
    assert (0x20, 0x60, 0xA0) not in {colour for _, colour in beside.getcolors(1 << 24)}
    assert beside.size == alone.size
    assert driver.picture(book, soon(), still=True).load().size == book.box[2:]
