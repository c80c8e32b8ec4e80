"""One table of invoices, killed again and again until a last run is left to finish it."""

import csv
import json
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.crashes.apps import TILLS

RECIPE = [sys.executable, "-m", "runner"]
# A row writes these to the audit log, in this order. Each kill comes a little after one of them.
_ANCHORS = (
    '"verb": "fill"',
    '"outcome": "done"',
    '"state": "taken"',
    '"commit": true',
    '"state": "done"',
)


@dataclass
class Tally:
    # Where each kill turned out to land.
    kills: Counter[str] = field(default_factory=Counter)
    items: Counter[str] = field(default_factory=Counter)

    @property
    def is_sound(self) -> bool:
        return not (self.items["duplicates"] or self.items["unaccounted for"])


class Table:
    def __init__(self, folder: Path, recipe: str, rows: int) -> None:
        self.folder = folder
        self.invoices = [f"INV-{number}" for number in range(1, rows + 1)]
        (folder / ".recipe").mkdir()
        (folder / "pay.yaml").write_text(recipe)
        (folder / "rows.csv").write_text("\n".join(["invoice", *self.invoices]))

    def start(self, *flags: str) -> subprocess.Popen[bytes]:
        command = [*RECIPE, "run", "pay.yaml", "--each", "rows.csv", "--results", "results.csv"]
        return subprocess.Popen([*command, *flags], cwd=self.folder, stderr=subprocess.DEVNULL)

    def audit(self) -> str:
        log = self.folder / ".recipe/audit.jsonl"
        return log.read_text() if log.exists() else ""

    def account(self, paid: list[str]) -> Counter[str]:
        """Sets the application's count beside what the ledger and the results file say."""
        listed = subprocess.check_output([*RECIPE, "ledger", "--json"], cwd=self.folder)
        keys = {entry["key"]: entry["state"] for entry in json.loads(listed)}
        with (self.folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
            statuses = {row["invoice"]: row["status"] for row in csv.DictReader(file)}
        counts, items = Counter(paid), Counter({"duplicates": 0, "unaccounted for": 0})
        for invoice in self.invoices:
            told, count = (keys.get(f"pay-{invoice}"), statuses[invoice]), counts[invoice]
            if count > 1:
                items["duplicates"] += count - 1
            elif count == 1 and told in (("done", "passed"), ("done", "skipped")):
                items["done"] += 1
            elif told == ("uncertain", "uncertain"):
                items["uncertain, and paid" if count else "uncertain, and not paid"] += 1
            else:
                items["unaccounted for"] += 1
        return items


def wait_until(process: subprocess.Popen[bytes], reached: Callable[[], bool]) -> None:
    while process.poll() is None and not reached():
        time.sleep(0.002)


def campaign(app: str, kills: int, seed: int, folder: Path, tally: Tally) -> None:
    rng = random.Random(f"{app} {seed}")
    with TILLS[app](folder) as till:
        table = Table(folder, till.recipe, rows=kills + 2)
        for _ in range(kills):
            tally.kills[_kill_once(table, rng)] += 1
        table.start().wait()
        tally.items.update(table.account(till.paid()))


def _kill_once(table: Table, rng: random.Random) -> str:
    before = len(table.audit())
    process = table.start()
    if rng.random() < 0.1:
        time.sleep(rng.uniform(0, 1))
    else:
        anchor = rng.choice(_ANCHORS)
        wait_until(process, lambda: anchor in table.audit()[before:])
        time.sleep(rng.uniform(0, 0.06) ** 2 / 0.06)
    if process.poll() is not None:
        return "too late, as the run had ended"
    process.kill()
    process.wait()
    lines = table.audit()[before:]
    taken, sent, done = (lines.rfind(anchor) for anchor in _ANCHORS[2:])
    if done >= max(taken, sent):
        return "before the key was taken" if done < 0 else "after the commit"
    return "during the commit" if sent > taken else "between the key and the commit"
