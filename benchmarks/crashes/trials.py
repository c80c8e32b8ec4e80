"""A seeded table in which every row meets one fault. Each row is a trial."""

import random
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from benchmarks.crashes.bank import Payment


class Fault(StrEnum):
    KILL = "the runner is killed"
    RESTART = "the ledger's server crashes and restarts"
    DROP = "the connection drops"
    TIMEOUT = "status 408"
    GATEWAY = "status 502"
    MEMO = "tabs and line breaks in a typed memo"
    RESPELT = "an earlier row again, with an invisible difference"
    TWIN = "an earlier row again, as a twin"
    FALSE_TWIN = "another invoice, whose reference is a twin"
    CLASH = "another invoice, with the same reference"


# Of every 100 rows. A kill costs a new process and browser, and a repeated row almost nothing.
MIX = {
    Fault.KILL: 2,
    Fault.RESTART: 2,
    Fault.DROP: 9,
    Fault.TIMEOUT: 7,
    Fault.GATEWAY: 7,
    Fault.MEMO: 8,
    Fault.RESPELT: 45,
    Fault.TWIN: 12,
    Fault.FALSE_TWIN: 4,
    Fault.CLASH: 4,
}
_ECHOES = (Fault.RESPELT, Fault.TWIN, Fault.FALSE_TWIN, Fault.CLASH)


@dataclass(frozen=True)
class Trial:
    fault: Fault
    # What the key is made from. The bank never sees it, and counts by the payment's invoice.
    reference: str
    payment: Payment


def table_of(mix: Mapping[Fault, int], rng: random.Random) -> list[Trial]:
    faults = [fault for fault, count in mix.items() for _ in range(count)]
    rng.shuffle(faults)
    rows = [_row(fault, n, rng) for n, fault in enumerate(faults, 1001) if fault not in _ECHOES]
    echoed = [row for row in rows if row.fault not in (Fault.KILL, Fault.RESTART)]
    # A row has at most one twin or clash, since two could meet in one spelling.
    unused = rng.sample(echoed, len(echoed))
    for number, fault in enumerate(faults, 1001):
        if fault in _ECHOES:
            first = rng.choice(echoed) if fault is Fault.RESPELT else unused.pop()
            place = rng.randint(rows.index(first) + 1, len(rows))
            rows.insert(place, _echo(first, _row(fault, number, rng), rng))
    return rows


def _row(fault: Fault, number: int, rng: random.Random) -> Trial:
    memo = "Rent"
    if fault is Fault.MEMO:
        memo += rng.choice(["\t9999", "\nMarch", "\t\t\nApril", "\n\n5\t5"])
    amount = f"{rng.randrange(1, 5000)}.{rng.randrange(100):02}"
    return Trial(fault, f"Müller AG/{number}", Payment(str(number), amount, memo))


def _echo(first: Trial, own: Trial, rng: random.Random) -> Trial:
    text = first.reference
    invisible = [
        f"{text} ",
        f" {text}",
        f"{text}\u200b",
        f"\u200e{text}",
        text.replace(" ", "\xa0"),
    ]
    invisible.append(unicodedata.normalize("NFD", text))
    twins = [text.upper(), text.lower(), f"{text}.0", text.replace("/", "/00")]
    spellings = {Fault.RESPELT: invisible, Fault.CLASH: [text]}.get(own.fault, twins)
    is_same_invoice = own.fault in (Fault.RESPELT, Fault.TWIN)
    payment = first.payment if is_same_invoice else own.payment
    return replace(own, reference=rng.choice(spellings), payment=payment)
