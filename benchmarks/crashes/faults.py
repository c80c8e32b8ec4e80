"""`python -m benchmarks.crashes.faults`: every row meets a fault, and the bank counts."""

import argparse
import random
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.crashes.office import Findings, Office
from benchmarks.crashes.trials import MIX, Fault, table_of
from tests.support.postgres import Postgres


def fault_campaign(seeds: Sequence[int], mix: Mapping[Fault, int], folder: Path) -> Findings:
    """Every third table has an SQLite ledger, and is killed where the others' server restarts."""
    found = Findings()
    on_sqlite = {**mix, Fault.RESTART: 0, Fault.KILL: mix[Fault.KILL] + mix[Fault.RESTART]}
    with ExitStack() as stack:
        server = stack.enter_context(closing(Postgres()))
        offices = []
        for seed in seeds:
            has_server = seed % 3 != 0
            rows = table_of(mix if has_server else on_sqlite, random.Random(seed))
            office = Office(folder / str(seed), rows, seed, server if has_server else None, found)
            offices.append(stack.enter_context(closing(office)))
            office.run_through_faults()
            print(f"table {seed} has met its faults", flush=True)
        for seed, office in zip(seeds, offices, strict=True):
            office.settle()
            print(f"table {seed} is settled: {found.faults}", flush=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=10, help="100 trials in each")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder, in which the runs are kept")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.tables)
    with tempfile.TemporaryDirectory() as folder:
        found = fault_campaign(seeds, MIX, arguments.keep or Path(folder))
    print(f"{found.endings.total()} trials")
    for (fault, ending), count in sorted(found.endings.items()):
        print(f"  {count:>4}  {fault}: {ending}")
    for name, count in (dict(found.counts) | found.faults).items():
        print(f"  {count:>4}  {name}")
    return 1 if any(found.faults.values()) else 0


if __name__ == "__main__":
    raise SystemExit(main())
