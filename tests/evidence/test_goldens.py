import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from runner.base.bundled import bundled
from runner.evidence.goldens import MaskedImage
from tests.conformance.order_form import toolkit_python
from tests.evidence.conftest import goldens_of, stored

TILL = """<input autofocus><p><span id=clock></span><p id=total></p><script>
total.textContent = "Total " + location.hash.slice(1);
const tick = () => clock.textContent = "Time " + String(Date.now()).slice(-DIGITS);
tick(); setInterval(tick, 70)</script>"""
CLOCK = "mask: [{text: {matches: ^Time}}]"


@pytest.fixture(params=["browser", "desktop"])
def on_till(request, site, run):
    launch = [toolkit_python(), str(Path(__file__).with_name("till.py")), "{{ total }}"]
    app = {"url": site.url + "/#{{ total }}", "viewport": [320, 200]}
    app = json.dumps(app if request.param == "browser" else {"launch": launch})

    def on_till(step, total="128.50", **options):
        # The clock is narrower on the page from which the golden is made.
        site.pages["/"] = TILL.replace("DIGITS", "4" if options.get("update_golden") else "9")
        text = f"inputs: {{total: {{}}}}\napps: {{till: {app}}}\nsteps: [{step}]"
        return run(text, {"total": total}, **options)

    return on_till


def test_a_missing_golden_fails_at_once_and_again(on_till, tmp_path):
    for _ in range(2):
        result = on_till("{expect: {golden: till}, timeout: 1h}", screens="none")
        assert result.status == "failed"
        assert "there is no golden" in result.error.message
        assert "--update-golden" in result.error.hints[0]
    assert not (tmp_path / "golden").exists()


def test_a_caret_and_a_masked_clock_pass_but_one_changed_digit_fails(on_till, tmp_path):
    window = f"{{expect: {{golden: till, {CLOCK}}}}}"
    element = "{expect: {text: {matches: ^Total}, golden: total}}"
    made = on_till(f"{window}, {element}", update_golden=True)
    assert made.status == "passed", str(made.error)
    before = stored(tmp_path)
    assert sorted(before) == ["till.png", "total.png"]

    same = on_till(f"{{repeat: 20, steps: [{window}]}}, {element}")
    assert [each.state for each in goldens_of(same)] == ["matched"] * 21, str(same.error)

    changed = on_till(f"{{timeout: 500ms, steps: [{window}]}}", "126.50", screens="none")
    assert changed.status == "failed"
    assert "pixels differ" in changed.error.message
    (event,) = goldens_of(changed)
    assert list(event.pictures) == ["expected", "actual", "diff"]
    assert len(list(changed.run_dir.glob("screens/*"))) == 3
    with Image.open(changed.run_dir / event.pictures["diff"]) as diff:
        left, _, right, _ = diff.getchannel("G").point(lambda level: level == 0).getbbox()
    assert right - left < 25
    assert stored(tmp_path) == before


def test_a_golden_holds_no_secret_in_its_name_or_its_pixels(run, site, tmp_path):
    site.pages["/"] = "<b id=key>hunter2-hunter2</b>"
    result = run(
        f"""
        inputs: {{key: {{secret: true, default: hunter2-hunter2}}}}
        apps: {{shop: {{url: "{site.url}", viewport: [320, 200]}}}}
        steps:
          - expect: {{id: key, golden: key}}
          - expect: {{golden: "{{{{ key }}}}"}}
        """,
        update_golden=True,
    )
    assert "shows a secret" in result.error.message
    (content,) = stored(tmp_path).values()
    assert [colour for _, colour in MaskedImage.from_png(content).image.getcolors()] == [
        (255, 0, 255)
    ]


def test_the_example_matches_its_committed_goldens(run, tmp_path):
    for name in ("recipes", "golden"):
        shutil.copytree(bundled(name), tmp_path / name, ignore=shutil.ignore_patterns("output"))
    result = run(tmp_path / "recipes/receipt-golden.yaml")
    assert [each.state for each in goldens_of(result)] == ["matched"] * 2, str(result.error)
