"""Timing contenders in turn, so that a machine's moods fall on all of them alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

RECIPE = [sys.executable, "-m", "runner"]
PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Bench:
    folder: Path
    rounds: int

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def process(self, *command: object, env: Mapping[str, str] | None = None) -> tuple[float, str]:
        """Seconds from start to exit, and the output. An installed package has its bytecode."""
        own = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        began = time.perf_counter()
        done = subprocess.run(
            list(map(str, command)), cwd=self.folder, env=env or own, capture_output=True, text=True
        )
        seconds = time.perf_counter() - began
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return seconds, done.stdout

    def medians(self, contenders: Sequence[Callable[[], float]], most: int = 99) -> list[float]:
        times = [[measure() for measure in contenders] for _ in range(min(self.rounds, most))]
        return [statistics.median(column) for column in zip(*times, strict=True)]


def tell(work: str, ours: str, beside: str, ratio: str, goal: str, met: bool | None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"| {work} | {ours} | {beside} | {ratio} | {goal} | {verdict} |", flush=True)


def at_most(work: str, ours: float, peer: str, theirs: float, goal: float | None) -> None:
    ratio = ours / theirs
    wanted = f"≤ {goal:g}×" if goal else ""
    met = ratio <= goal if goal else None
    tell(work, shown(ours), f"{peer}: {shown(theirs)}", f"{ratio:.2f}× the time", wanted, met)


def faster(work: str, ours: float, peer: str, theirs: float, goal: float) -> None:
    ratio = theirs / ours
    beside = f"{peer}: {shown(theirs)}"
    tell(work, shown(ours), beside, f"{ratio:.1f}× as fast", f"≥ {goal:g}×", ratio >= goal)


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
