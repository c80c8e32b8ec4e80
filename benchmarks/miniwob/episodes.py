"""Plays one seeded episode of a task with its recipe."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.miniwob.pages import Pages
from runner.base.errors import Status
from runner.engine import interrupts
from runner.engine.options import Options
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file

RECIPES = Path(__file__).with_name("recipes")
TASKS = sorted(recipe.stem for recipe in RECIPES.glob("*.yaml"))


@dataclass(frozen=True)
class Episode:
    # The page's own, before its penalty for time. None if the episode never ended.
    reward: float | None
    error: str | None

    @property
    def won(self) -> bool:
        return self.reward == 1 and self.error is None


def play(task: str, seed: int, pages: Pages, hosts: DriverHosts) -> Episode:
    with TemporaryDirectory() as folder:
        inputs = {"url": pages.url(task, seed)}
        result = run_file(RECIPES / f"{task}.yaml", inputs, Options(out=Path(folder)), hosts)
    if interrupts.received.is_set() or result.status == Status.UNAVAILABLE:
        raise SystemExit(str(result.error))
    return Episode(pages.reward(task, seed), result.error and str(result.error))
