import re
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from runner.evidence import events as e
from runner.evidence.report import SummaryRow, write_report, write_summary
from tests.evidence.conftest import AT

MARKUP = "</pre><script>document.title='ran'</script><img src=x>\"'"


def started(step, parent=None, kind="act", title="click Pay"):
    return e.StepStarted(step=step, parent=parent, address="1", kind=kind, title=title, at=AT)


def ended(step, error=None):
    return e.StepEnded(step=step, status="failed" if error else "passed", seconds=0.1, error=error)


def intent(action, step, **facts):
    facts = {"summary": 'click button "Pay"', "app": "bank"} | facts
    return e.Intent(action=action, step=step, address="1", verb="click", **facts)


def loop(rounds, failing=()):
    yield started(1, kind="for_each", title="for each row")
    for number in range(1, rounds + 1):
        step, error = number * 2, e.Problem(f"row {number} is wrong") if number in failing else None
        yield started(step, 1, "round", f"item {number} of {rounds}")
        yield started(step + 1, step)
        yield intent(number, step + 1)
        yield e.Outcome(action=number, step=step + 1, outcome="done")
        yield e.KeyChanged(step=step + 1, key=f"row-{number}", state="done")
        yield ended(step + 1, error)
        yield e.StepEnded(step=step, status="failed" if error else "passed", seconds=0.1)
    yield ended(1)
    problem = e.Problem(f"row {failing[0]} is wrong") if failing else None
    yield e.RunEnded(status="failed" if failing else "passed", outputs={}, error=problem)


def test_a_failure_comes_first_in_one_file_with_the_element_marked(run, site, look, tmp_path):
    site.pages["/"] = """<button style="position: fixed; left: 100px; top: 50px; width: 200px;
        height: 50px" onclick="this.textContent = 'Paid'">Pay</button>"""
    result = run(f"""
        apps: {{shop: {{url: "{site.url}", viewport: [400, 200]}}}}
        steps:
          - {{act: click, target: Pay, commit: true, expect: Paid}}
          - act: click
            target: {{role: button, name: Pad}}
            timeout: 0.1
        """)
    alone = shutil.move(result.run_dir / "report.html", tmp_path / "alone.html")
    page = look(alone)

    first = page.locator("section").first
    assert first.locator("h3").inner_text() == result.error.message
    assert first.locator(".here").inner_text().strip() == "- act: click"
    assert "name: Pad" in first.locator(".source").inner_text()
    assert 'button "Paid"' in first.locator(".hints").inner_text()
    assert re.search(r"click Pay.*action 1.*commit.*recipe.yaml:4", page.text_content("#step-1"))
    # The failure, the first repair, and the commit before and after.
    assert page.evaluate("[...document.images].map(each => each.naturalWidth)") == [400] * 4
    assert [url for url in look.requests if not url.startswith("data:")] == [alone.as_uri()]

    mark, picture = page.locator(".mark").bounding_box(), page.locator("#step-1 img").first
    assert mark["x"] - picture.bounding_box()["x"] == pytest.approx(100, abs=1)
    assert (mark["width"], mark["height"]) == pytest.approx((200, 50), abs=1)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_every_kind_of_event_is_shown_and_its_text_stays_text(traced, look):
    said = []

    def text():
        said.append(f"{len(said)}{MARKUP}")
        return said[-1]

    folder = traced(
        [
            started(1, title=text()),
            e.Asked(step=1, question=text(), kind="choice", choices=(text(),)),
            e.Answered(step=1, answer=text(), route=text()),
            e.GuardDecided(step=1, verb="click", state="approved", rule=text(), message=text()),
            e.ModelCalled(
                step=1, model=text(), input_tokens=9, output_tokens=1, seconds=1, answer=text()
            ),
            e.Repaired(step=1, old=text(), new=text(), reason=text(), state="picked"),
            e.KeyChanged(step=1, key=text(), state="taken"),
            intent(1, 1, summary=text(), value=text()),
            e.Outcome(action=1, step=1, outcome="done"),
            e.Observed(step=1, address="1", name=text(), value=[{text(): text()}], source="screen"),
            e.GoldenCompared(step=1, name=text(), state="differed", pictures={"diff": text()}),
            e.PictureKept(step=1, picture=text(), moment="after", app=text()),
            ended(1, e.Problem(text(), (text(),))),
            e.Repaired(step=1, old=None, new=text(), reason="", state="locked"),
            e.Notice(kind="departure", message=text()),
            e.RunEnded(
                status="failed", outputs={text(): text()}, error=e.Problem(text() + "\ud800")
            ),
        ]
    )
    page = look(write_report(folder))
    shown = page.text_content("main")
    assert [each for each in said if each not in shown] == []
    assert page.locator("script, img").count() == 0
    page.evaluate("""document.body.append(Object.assign(
        document.createElement("script"), {textContent: "document.title = 'ran'"}))""")
    assert page.title() == "Failed: Pay"


def test_the_pictures_of_a_golden_stand_side_by_side_and_none_comes_from_outside(traced, look):
    sides = {side: f"{side}.png" for side in ("expected", "actual", "diff")}
    golden = e.GoldenCompared(step=1, name="x", state="differed", pictures=sides)
    others = ["../outside.png", "link.png", "torn.png"]
    pictures = [e.PictureKept(step=1, picture=name, moment="after", app="a") for name in others]
    folder = traced([started(1), golden, *pictures, ended(1)])
    for name in (*sides.values(), "../outside.png"):
        Image.new("RGB", (1280, 720)).save(folder / name)
    (folder / "link.png").symlink_to("../outside.png")
    (folder / "torn.png").write_bytes((folder / "diff.png").read_bytes()[:60])
    boxes = [each.bounding_box() for each in look(write_report(folder)).locator("img").all()]
    assert [box["y"] for box in boxes] == [boxes[0]["y"]] * 3


def test_a_killed_run_shows_its_open_intent_as_unknown(cli, write, site, look, tmp_path):
    site.pages["/"] = "<button onclick=\"fetch('/pay', {method: 'POST'})\">Pay</button>"
    recipe = write(f"""
        apps: {{shop: {{url: "{site.url}"}}}}
        steps: [{{act: click, target: Pay, once: pay-7, expect: Paid, timeout: 1m}}]
        """)
    process = cli.start("run", recipe, "--out", "killed")
    site.wait_for_posts(1)
    process.kill()
    process.wait()
    with (tmp_path / "killed/trace.jsonl").open("a") as trace:
        trace.write('{"event": "outco')

    told = cli("report", "killed")
    assert told.returncode == 0, told.stderr
    page = look(tmp_path / told.stdout.strip())
    assert page.title().startswith("Uncertain")
    trouble = page.inner_text("#trouble")
    assert 'action 1 (click button "Pay") may or may not have worked' in trouble
    assert 'the key "pay-7" stays taken' in trouble
    assert "unknown" in page.inner_text("#step-1")


def test_a_folder_without_a_sound_trace_is_refused_plainly(cli, traced):
    edited = traced([started(1), e.StepEnded(step=1, status="passed", seconds="soon")])
    for folder in ("nowhere", edited):
        told = cli("report", folder)
        assert (told.returncode, "Traceback" in told.stderr) == (2, False)


def test_a_long_run_keeps_its_failure_and_counts_what_it_leaves_out(traced, look):
    page = look(write_report(traced(loop(6000, failing=[4321]))))
    assert "item 4321 of 6000" in page.inner_text("#trouble")
    assert "action 4321" in page.inner_text("#step-8643")
    left_out = [
        int(text.split()[0].replace(",", "")) for text in page.locator(".gap").all_inner_texts()
    ]
    rounds = page.locator("#step-1 > .steps > .step").count()
    assert rounds + sum(left_out) == 6000
    assert rounds < 400


# A dropped round and its steps refer to each other, so they stay until the collector runs. When it
# does depends on all else in the process, so this has one of its own, in which it runs often.
PEAKS = """
import gc, sys, tracemalloc
from pathlib import Path

from runner.evidence.report import timeline, write_report

timeline._ROOM_FOR_ROUNDS = timeline._ROOM_FOR_STEPS = timeline._ROOM_FOR_NOTABLE = 40
folders = list(map(Path, sys.argv[1:]))
# The first report also loads the templates.
write_report(folders[0])
gc.freeze()
gc.collect()
gc.set_threshold(100, 1, 1)
for folder in folders:
    tracemalloc.start()
    write_report(folder)
    print(tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
"""


@pytest.mark.parametrize("fails", [False, True])
def test_memory_does_not_grow_with_the_trace(traced, fails):
    folders = [
        traced(loop(rounds, range(1, rounds + 1) if fails else ()), str(rounds))
        for rounds in (150, 900)
    ]
    peaks = subprocess.check_output([sys.executable, "-c", PEAKS, *folders], text=True)
    short, long = map(int, peaks.split())
    assert short * 1.5 > long


def test_a_summary_puts_trouble_first_and_its_links_survive_a_move(traced, look, tmp_path):
    (tmp_path / "batch").mkdir()
    folder = write_report(traced([], "batch/a #1?%")).parent
    rows = [SummaryRow(label=f"row {number}", status="passed") for number in range(3000)]
    rows[5] = SummaryRow(label="wrong", status="failed", error=MARKUP)
    rows[2500] = SummaryRow(label=MARKUP, status="uncertain", seconds=2, run_dir=folder)
    rows[2999] = SummaryRow(label="left", status="not_run")
    write_summary(tmp_path / "batch/report.html", "Rows", iter(rows))

    page = look((tmp_path / "batch").rename(tmp_path / "moved") / "report.html")
    assert page.title() == "Uncertain: Rows"
    first = page.locator("section").first
    assert first.locator(".title").all_text_contents() == [MARKUP, "wrong" + MARKUP]
    assert page.locator("section").last.locator(".run").count() == 3000
    first.locator("a").click()
    page.wait_for_url("**/a%20*/report.html")
    assert page.inner_text("h1") == "Pay"
