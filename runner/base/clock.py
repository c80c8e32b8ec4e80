"""Time, behind two names that tests can replace."""

import time
from dataclasses import dataclass

now = time.monotonic
sleep = time.sleep
# How often a toolkit draws.
FRAME_SECONDS = 1 / 60
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True, slots=True)
class Deadline:
    at: float
    seconds: float

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(now() + seconds, seconds)

    @property
    def remaining(self) -> float:
        return max(0.0, self.at - now())

    @property
    def passed(self) -> bool:
        return now() >= self.at

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or `seconds` from now if that is sooner."""
        return Deadline.after(min(seconds, self.remaining))

    def __str__(self) -> str:
        return format_duration(self.seconds)


def parse_duration(written: str) -> float:
    """The seconds in such as `500ms` or `2m`. A number alone counts seconds."""
    amount = written.strip().rstrip("msh")
    return float(amount) * _SECONDS[written.strip()[len(amount) :] or "s"]


def format_duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f}ms"
    if seconds >= 120 and seconds % 60 == 0:
        return f"{seconds / 60:.0f}m"
    return f"{round(seconds, 1):g}s"
