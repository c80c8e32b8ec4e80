"""How a model repairs changed screens. Exits 1 if a wrong pick was locked."""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.drift.screens import SCREENS
from benchmarks.drift.trial import Trial, try_screen
from runner.session.hosts import DriverHosts

_COLUMNS = (
    *("Change", "Screens", "Right", "Refused", "Wrong", "Right, locked", "Wrong, locked"),
    "Median tokens in, out",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drift", description=__doc__)
    parser.add_argument("--model", required=True, metavar="PROVIDER:NAME")
    model = parser.parse_args().model
    trials = []
    with TemporaryDirectory() as folder, DriverHosts() as hosts:
        for number, screen in enumerate(SCREENS):
            trials.append(trial := try_screen(screen, model, Path(folder, str(number)), hosts))
            print(
                f"{screen.kind}, {screen.name}: {trial.pick}{', locked' * trial.locked}"
                f" ({trial.input_tokens} tokens in, {trial.output_tokens} out)",
                file=sys.stderr,
            )
    rows = [_COLUMNS, ["---"] * len(_COLUMNS)]
    for kind in dict.fromkeys(screen.kind for screen in SCREENS):
        rows.append(_row(kind, [trial for trial in trials if trial.screen.kind == kind]))
    for row in (*rows, _row("all", trials)):
        print(f"| {' | '.join(row)} |")
    largest = max(trials, key=lambda trial: trial.input_tokens)
    print(f"\nLargest request: {largest.input_tokens:,} tokens ({largest.screen.name})")
    return int(any(trial.pick == "wrong" and trial.locked for trial in trials))


def _row(title: str, trials: list[Trial]) -> list[str]:
    picks = [trial.pick for trial in trials]
    locked = [trial.pick for trial in trials if trial.locked]
    counts = [
        *map(picks.count, ("right", "refused", "wrong")),
        *map(locked.count, ("right", "wrong")),
    ]
    tokens_in = median(trial.input_tokens for trial in trials)
    tokens_out = median(trial.output_tokens for trial in trials)
    return [title, str(len(trials)), *map(str, counts), f"{tokens_in:.0f}, {tokens_out:.0f}"]


if __name__ == "__main__":
    sys.exit(main())
