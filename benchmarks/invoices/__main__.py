"""python -m benchmarks.invoices [--seeds N] [--first-seed N] [--keep FOLDER]"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.invoices.trial import FIELDS, try_writer
from benchmarks.invoices.writers import WRITERS


def main():
    parser = argparse.ArgumentParser(description="Read generated invoices by their captions.")
    parser.add_argument("--seeds", type=int, default=5, help="invoices for each layout and writer")
    parser.add_argument("--first-seed", type=int, default=2000)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the PDFs")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    wrong = 0
    print("| Writer | Read | Right | Refused | Wrong |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for writer in WRITERS:
            readings = list(try_writer(writer, seeds, folder))
            for name, fields in (("Number, date and total", FIELDS), ("Table", ("lines",))):
                counts = Counter(each.verdict for each in readings if each.field in fields)
                figures = " | ".join(str(counts[each]) for each in ("right", "refused", "wrong"))
                print(f"| {writer.__name__} | {name} | {figures} |")
                wrong += counts["wrong"]
            for each in readings:
                if each.verdict != "right":
                    print(each.verdict, each.document, each.field, each.detail, file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
