"""What the marked steps of one run share."""

from dataclasses import dataclass

from runner.llm.lock_entries import LockEntries
from runner.llm.providers.model import Model


@dataclass(frozen=True, slots=True)
class ModelSession:
    model: Model
    locks: LockEntries
