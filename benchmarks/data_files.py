"""`python -m benchmarks.data_files`: whether appending and reading grow faster than the rows."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from runner.data.reading import read_table
from runner.data.writing import check_writable, write_file

# Ten times the rows may cost this many times as much, which leaves room for noise.
MOST_GROWTH = 12


def invoice(number: int) -> dict[str, object]:
    total = Decimal(number * 7919 % 100_000) / 100
    return {"Number": f"INV-{number}", "Supplier": f"Supplier {number % 97}", "Total": total}


def appending(path: Path, rows: int) -> float:
    """As a `write` step does it: a check, then the write."""
    began = time.process_time()
    for number in range(rows):
        check_writable(path, invoice(number), append=True)
        write_file(path, invoice(number), append=True)
    seconds = time.process_time() - began
    assert len(read_table(path).rows) == rows
    return seconds


def reading(path: Path, rows: int) -> float:
    write_file(path, [invoice(number) for number in range(rows)])
    began = time.process_time()
    assert len(read_table(path).rows) == rows
    return time.process_time() - began


def is_linear(work: Callable[[Path, int], float], suffix: str, rows: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        # The first run only loads the libraries. Short runs are the noisier, so there are three.
        sizes = enumerate([5, rows // 10, rows // 10, rows, rows // 10])
        times = [work(Path(folder, f"{index}.{suffix}"), size) for index, size in sizes]
    many = times.pop(3)
    few = statistics.mean(times[1:])
    print(
        f"| {work.__name__.capitalize()} {rows:,} rows, {suffix.upper()} "
        f"| {many:.2f} s | {few:.2f} s | {many / few:.1f}× |"
    )
    return many / few <= MOST_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--appends", type=int, default=2_000)
    parser.add_argument("--rows", type=int, default=100_000)
    sizes = parser.parse_args()
    print("| Work | Time | A tenth of the rows | Ratio |\n|---|---|---|---|")
    results = [is_linear(appending, suffix, sizes.appends) for suffix in ("csv", "xlsx")]
    results += [is_linear(reading, suffix, sizes.rows) for suffix in ("csv", "xlsx")]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
