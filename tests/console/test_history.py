"""Past runs, in the console and at the command line, and what they left to review."""

import json
import os
import time
from pathlib import Path

from tests.console.conftest import audited, press
from tests.support.waiting import eventually

CHECK = """
inputs: {n: {}}
steps:
  - once: item-{{ n }}
    steps:
      - {fail: "<b>no</b> good", if: {that: n == 'bad'}}
      - {act: write, file: out.txt, value: x, commit: true, expect: {file: out.txt}}
"""
UNSURE = """
steps:
  - once: unsure
    steps: [{act: run, value: ["true"], commit: true, expect: {file: never}, timeout: 200ms}]
"""


def listed(cli, *flags):
    return json.loads(cli("runs", "--json", *flags).stdout)


def test_runs_are_filtered_and_summed_up(page, run, write, cli, tmp_path):
    for n in ("a", "bad", "b", "bad"):
        (tmp_path / "out.txt").unlink(missing_ok=True)
        run(write(CHECK, "check.yaml"), {"n": n})
    (tmp_path / "rows.csv").write_text("n\n1\n2\n")
    write("inputs: {n: {}}\nsteps: [{log: hello}]", "greet.yaml")
    assert cli("run", "greet.yaml", "--each=rows.csv").returncode == 0

    def found(**fields):
        page.goto("runs")
        for label, value in fields.items():
            field = page.get_by_label(label)
            field.select_option(value) if label == "Status" else field.fill(value)
        press(page, "Filter")
        return sorted(page.locator(".run .chip").all_inner_texts())

    assert found() == ["failed"] * 2 + ["passed"] * 4
    assert found(Recipe="GREET") == ["passed"] * 2
    assert found(To="2020-01-01") == found(From="2999-01-01") == []
    assert found(Key="item-a") == ["passed"]
    assert found(Status="Failed") == ["failed"] * 2
    page.get_by_text("<b>no</b> good").first.click()
    page.get_by_role("heading", name="<b>no</b> good").wait_for()

    page.goto("trends")
    card = page.locator("section", has_text="check.yaml")
    assert card.get_by_role("definition").all_inner_texts()[:2] == ["4", "50%"]
    assert card.get_by_role("cell").all_inner_texts()[:2] == ["2", "check.yaml:6"]

    assert [each["keys"] for each in listed(cli, "--key=ITEM-A")] == [["item-a"]]
    assert [each["recipe"] for each in listed(cli, "--status=failed")] == ["check.yaml"] * 2
    assert len(listed(cli, "--limit=3")) == 3


def test_pruning_keeps_what_an_uncertain_key_points_to(run, cli, tmp_path):
    old, unsure, new = (
        run(text).run_dir for text in ("steps: [{log: a}]", UNSURE, "steps: [{log: b}]")
    )
    then = time.time() - 31 * 86400
    for path in (old, unsure, *old.iterdir(), *unsure.iterdir()):
        os.utime(path, (then, then))
    assert cli("runs", "--prune=30").returncode == 2
    assert unsure.name in cli("runs", "--prune=30d").stdout
    assert [each.exists() for each in (old, unsure, new)] == [False, True, True]
    cli("resolve", "unsure", "--done")
    cli("runs", "--prune=30d")
    assert [each.exists() for each in (unsure, new)] == [False, True]


def test_the_audit_command_finds_a_changed_removed_or_cut_line(run, cli, tmp_path):
    log = tmp_path / ".recipe/audit.jsonl"
    run("steps: [{log: a}]")
    with log.open("ab") as file:
        file.write(b'{"at": "2026-')
    run("steps: [{log: b}]")
    whole = cli("audit")
    assert (whole.returncode, "line 3 is incomplete" in whole.stderr) == (0, True)
    head, lines = whole.stdout.split()[-1], log.read_bytes().splitlines(keepends=True)
    for damaged, flags, told in (
        ([lines[0].replace(b"auto", b"none"), *lines[1:]], [], "broken at line 2"),
        ([*lines[:3], *lines[4:]], [], "broken at line 4"),
        (lines[:-1], ["--head", head], "cut short"),
    ):
        log.write_bytes(b"".join(damaged))
        checked = cli("audit", *flags)
        assert (checked.returncode, told in checked.stderr) == (1, True)


def test_an_accepted_golden_is_what_the_next_run_expects(page, run, site, tmp_path):
    recipe = f"""
        apps: {{till: {{url: "{site.url}/", viewport: [320, 200]}}}}
        steps: [{{expect: {{golden: till, mask: [{{role: heading}}]}}, timeout: 1s}}]
    """
    site.pages["/"] = "<h1>Monday</h1>Total 128.50"
    assert run(recipe, update_golden=True).status == "passed"
    site.pages["/"] = "<h1>Tuesday</h1>Sum 128.50"
    assert run(recipe).status == "failed"
    page.goto("review")
    assert page.locator("figcaption").all_inner_texts() == ["The golden", "Now", "What differs"]
    press(page, "Accept the new look")
    page.get_by_text("Nothing to review").wait_for()
    assert audited(tmp_path, "accept")[0]["golden"] == "golden/recipe/till.png"
    site.pages["/"] = "<h1>Friday</h1>Sum 128.50"
    assert run(recipe).status == "passed"


def test_runs_of_one_second_are_listed_as_they_happened(write, cli):
    write("steps: [{log: hello}]")
    names = [f"20261231-150416-{suffix}" for suffix in ("c2f1b3", "4b6327", "e00a11")]
    for name in names:
        assert cli("run", "recipe.yaml", f"--out=.recipe/runs/{name}").returncode == 0
    assert [Path(each["run_dir"]).name for each in listed(cli)] == names[::-1]


def test_review_goes_by_the_last_run_whatever_its_time_zone(console, cli, write, site, bank):
    write(bank + "steps: [{act: click, target: Pay, expect: Received, timeout: 5s}]")
    form = site.pages["/"]

    def offers_a_repair_after(button, zone):
        site.pages["/"] = form.replace("<button>Pay", f"<button>{button}")
        cli("run", "recipe.yaml", env={"TZ": zone})
        return "no longer matches</h3>" in console.request("review")[1]

    assert not offers_a_repair_after("Pay", "EAST-9")
    assert offers_a_repair_after("Pay now", "EAST-9")
    assert not offers_a_repair_after("Pay", "WEST+5")


def test_an_accepted_repair_mends_the_recipe(page, run, write, site, bank):
    recipe = write(
        bank + "steps: [{act: click, target: Pay, expect: Received, timeout: 2s}]  # kept"
    )
    assert run(recipe).status == "passed"
    site.pages["/"] = site.pages["/"].replace(
        "<button>Pay", "<button formaction=/no>Cancel</button><button>Pay now"
    )
    assert run(recipe).status == "failed"
    page.goto("review")
    offered = page.locator("form").first
    assert offered.locator("b").inner_text() == 'button "Pay now"'
    eventually(lambda: offered.get_by_role("img").evaluate("picture => picture.naturalWidth"))
    press(offered, "Accept")
    page.get_by_text("Nothing to review").wait_for()
    assert recipe.read_text().endswith("# kept")
    assert run(recipe).status == "passed"
    assert [post.path for post in site.posts] == ["/pay", "/pay"]
