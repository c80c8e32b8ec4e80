"""`python -m benchmarks.miniwob [TASK ...]`: the share of episodes won, by the pages' own score."""

import argparse
import time

from benchmarks.miniwob.episodes import TASKS, play
from benchmarks.miniwob.pages import serving
from runner.session.hosts import DriverHosts

GOAL = 0.99


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.miniwob", description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="default: all")
    parser.add_argument("--seeds", type=int, default=10, help="episodes for each task")
    parser.add_argument("--first-seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.tasks) - set(TASKS):
        parser.error(f"no recipe for {', '.join(sorted(unknown))}; there are: {', '.join(TASKS)}")
    if arguments.seeds < 1:
        parser.error("--seeds must be 1 or more")
    tasks = arguments.tasks or TASKS
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    won = 0
    with serving() as pages, DriverHosts() as hosts:
        for task in tasks:
            started = time.monotonic()
            episodes = {seed: play(task, seed, pages, hosts) for seed in seeds}
            lost = {seed: episode for seed, episode in episodes.items() if not episode.won}
            won += len(seeds) - len(lost)
            each = (time.monotonic() - started) / len(seeds)
            print(
                f"{task:24} {len(seeds) - len(lost):3}/{len(seeds)}  {each:.1f}s each", flush=True
            )
            for seed, episode in lost.items():
                print(f"  seed {seed}: reward {episode.reward}; {episode.error or 'no error'}")
    played = len(tasks) * len(seeds)
    print(f"{won} of {played} episodes won in {len(tasks)} tasks: {won / played:.1%}")
    return 0 if won / played >= GOAL else 1


raise SystemExit(main())
