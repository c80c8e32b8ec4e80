"""Changes that a run has proposed, and accepting them."""

from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

from starlette.responses import Response

from runner.authoring.repair import Repair, apply_repair, find_repairs
from runner.base.errors import Invalid, Status, Unavailable
from runner.base.files import write_atomically
from runner.console.visit import Visit
from runner.evidence import audit
from runner.evidence.events import GoldenCompared
from runner.evidence.run_index import UNFINISHED, RunSummary
from runner.evidence.trace import read_trace

_RUNS_LOOKED_AT = 1000


@dataclass(frozen=True, slots=True)
class ChangedGolden:
    run: RunSummary
    compared: GoldenCompared
    # In the project, and in the run's folder.
    golden: Path
    proposed: Path


def page(visit: Visit) -> Response:
    return visit.page(
        "review.html", "review", goldens=_changed_goldens(visit), repairs=_repairs(visit)
    )


def accept_golden(visit: Visit) -> Response:
    named = visit.text("run"), visit.text("step"), visit.text("name")
    for change in _changed_goldens(visit):
        if (change.run.folder, str(change.compared.step), change.compared.name) == named:
            facts = {
                "event": "accept",
                "run": change.run.folder,
                "golden": change.compared.proposed,
            }
            audit.append(visit.project, facts | {"route": "console"})
            try:
                write_atomically(change.golden, change.proposed.read_bytes())
            except OSError as error:
                raise Unavailable(f"cannot write {change.golden}: {error.strerror}") from error
            return visit.go_to("review", "accepted")
    raise Invalid("That golden has changed since the page showed it, or its recipe has run again.")


def accept_repair(visit: Visit) -> Response:
    for run, repairs in _repairs(visit):
        for repair in repairs:
            if (run.folder, str(repair.number)) == (visit.text("run"), visit.text("number")):
                facts = {"event": "accept", "run": run.folder, "recipe": repair.recipe.name}
                audit.append(visit.project, facts | {"route": "console"})
                apply_repair(visit.index.folder / run.folder, repair.number)
                return visit.go_to("review", "accepted")
    raise Invalid("That recipe has changed since the page showed it, or has run again.")


def _last_runs(visit: Visit) -> list[RunSummary]:
    """Of each recipe. What an earlier run proposed is out of date."""
    last: dict[str, RunSummary] = {}
    recent = islice(visit.index.runs(), _RUNS_LOOKED_AT)
    # The index goes by local time, which can go back when the clocks or the time zone change.
    for run in sorted(recent, key=lambda each: each.started.timestamp(), reverse=True):
        if run.status != UNFINISHED:
            last.setdefault(run.recipe, run)
    return list(last.values())


def _changed_goldens(visit: Visit) -> list[ChangedGolden]:
    changes = {}
    for run in (each for each in _last_runs(visit) if each.has_changed_golden):
        folder = visit.index.folder / run.folder
        for event in read_trace(folder):
            if isinstance(event, GoldenCompared) and event.proposed:
                golden = visit.project.root / event.proposed
                # A run's folder may come from elsewhere, and must not choose which file is written.
                is_golden = golden.resolve().is_relative_to(
                    (visit.project.root / "golden").resolve()
                )
                if is_golden and _are_alike(golden, folder / event.proposed):
                    proposed = folder / "proposed" / event.proposed
                    changes[golden] = ChangedGolden(run, event, golden, proposed)
    return list(changes.values())


def _repairs(visit: Visit) -> list[tuple[RunSummary, list[Repair]]]:
    """The candidates for each target that failed, and that the recipe still has."""
    offers: list[tuple[RunSummary, list[Repair]]] = []
    for run in (each for each in _last_runs(visit) if each.status != Status.PASSED):
        open_ones = [
            each
            for each in find_repairs(visit.index.folder / run.folder)
            if not each.obstacle and each.recipe.resolve().is_relative_to(visit.project.root)
        ]
        offers += [(run, list(group)) for _, group in groupby(open_ones, lambda each: each.offer)]
    return offers


def _are_alike(one: Path, other: Path) -> bool:
    try:
        return one.read_bytes() == other.read_bytes()
    except OSError:
        return False
