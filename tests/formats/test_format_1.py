"""Files of format 1 must open in every later version. Never change or remake those in `1/`.

One run of `pay.yaml` on the fake app wrote them, in /srv/office, with a scripted model. It paid
INV-1, and never learned what became of INV-2.
"""

import json
import shutil
from pathlib import Path

import pytest

from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.evidence.goldens import MaskedImage
from runner.evidence.trace import read_trace
from runner.session.replay import replay
from runner.session.run_file import run_file
from tests.support.fake import FakeApp, FakeClock

KEPT = Path(__file__).with_name("1")
APPROVING = Options(frozen=True, answers=(("approve[*]", "yes"),))


@pytest.fixture
def office(tmp_path, monkeypatch):
    shutil.copytree(KEPT, tmp_path, dirs_exist_ok=True)
    (tmp_path / ".recipe").mkdir()
    monkeypatch.setenv("SHOP_PIN", "okapi-4711")
    return tmp_path


@pytest.fixture
def shop(monkeypatch):
    FakeClock(monkeypatch)
    app = FakeApp()
    app.show("PIN", "textbox", password=True), app.show("New payment"), app.show("Pay")
    app.on["New payment"] = lambda: app.hide("Paid") or app.show("Form", "heading")
    app.on["Pay"] = lambda: app.show("Paid", "status")
    return app


def test_the_trace_opens_whole_and_gives_a_report(office, cli):
    assert len(list(read_trace(office))) == len((KEPT / "trace.jsonl").read_text().splitlines())
    assert cli("report", office).returncode == 0
    assert "pay-INV-2" in (office / "report.html").read_text()


def test_the_trace_replays_up_to_its_first_commit(office, shop):
    trace = office / "trace.jsonl"
    trace.write_text(trace.read_text().replace("/srv/office", str(office)))
    for name in ("pay.yaml", "pay.lock.yaml", "invoices.csv"):
        (office / name).unlink()
    result = replay(RecordedRun(office), {}, APPROVING, shop)
    assert "is a commit that was sent" in result.error.message
    assert [name for _, name, _ in shop.received] == ["PIN", "New payment"]


def test_the_lock_file_still_serves_its_step(office, shop):
    assert run_file(office / "pay.yaml", {}, APPROVING, shop).status == "passed"
    assert shop.count("New payment") == 2


def test_the_ledger_still_holds_back_what_it_held(office, shop, cli):
    (office / "ledger.sqlite").rename(office / ".recipe/ledger.sqlite")
    listed = {each["key"]: each["state"] for each in json.loads(cli("ledger", "--json").stdout)}
    assert listed == {"pay-INV-1": "done", "pay-INV-2": "uncertain"}
    result = run_file(office / "pay.yaml", {}, APPROVING, shop)
    assert (result.status, result.skipped, shop.count("Pay")) == ("uncertain", ["pay-INV-1"], 0)


def test_the_golden_still_tells_its_masks_and_what_drew_it():
    shot = MaskedImage.from_png((KEPT / "golden.png").read_bytes())
    assert len(shot.blanks) == 1
    assert shot.renderer["browser"].startswith("chromium")
