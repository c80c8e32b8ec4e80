"""`python -m benchmarks.crashes`: SIGKILL at seeded moments, then count the duplicates."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.crashes.apps import TILLS
from benchmarks.crashes.campaign import Tally, campaign

KILLS_FOR_EACH_TABLE = 15


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crashes", description=__doc__)
    parser.add_argument("--tables", type=int, default=7, help="for each app; 15 kills in each")
    parser.add_argument("--first-seed", type=int, default=1)
    arguments = parser.parse_args()
    is_sound = True
    for app in TILLS:
        tally = Tally()
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.tables):
            with tempfile.TemporaryDirectory() as folder:
                campaign(app, KILLS_FOR_EACH_TABLE, seed, Path(folder), tally)
        print(f"{app}: {tally.kills.total()} kills, {tally.items.total()} invoices")
        for name, count in (*tally.kills.most_common(), *tally.items.most_common()):
            print(f"  {count:>4}  {name}", flush=True)
        is_sound &= tally.is_sound
    return 0 if is_sound else 1


if __name__ == "__main__":
    raise SystemExit(main())
