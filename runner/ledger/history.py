"""What a project remembers of its ledgers, so that a lost one is never taken for a new one."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

from runner.base.errors import Unavailable
from runner.base.files import write_atomically
from runner.base.project import Project

_FILE = "ledgers.json"
_KEY_CHANGE = re.compile(rb'"event": "(?:key|resolve)".*"state": "(\w+)"')


@dataclass(frozen=True, slots=True)
class LedgerHistory:
    # The place of the ledger that was used last, and the relative path that named it, if any.
    last: str = ""
    relative_name: str = ""
    # By place, a recent key of each ledger. Keys are never deleted, so it must still be there.
    witnesses: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, project: Project) -> "LedgerHistory":
        path = project.state / _FILE
        try:
            return cls(**json.loads(path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except (OSError, ValueError, TypeError) as error:
            raise Unavailable(
                f"{path}, which tells which ledger this project uses, cannot be read",
                "check that RECIPE_LEDGER is as it should be, and then remove that file",
            ) from error


def remember(project: Project, place: str, relative_name: str, witness: str) -> None:
    witnesses = LedgerHistory.of(project).witnesses | {place: witness}
    text = json.dumps(asdict(LedgerHistory(place, relative_name, witnesses)), indent=2)
    path = project.make_state() / _FILE
    try:
        write_atomically(path, text.encode() + b"\n")
    except OSError as error:
        raise Unavailable(
            f"cannot write {path}: {error.strerror}",
            "no action is sent without a record; free some space, or make the folder writable",
        ) from error


def runs_have_kept_keys(project: Project) -> bool:
    """For a project with no history yet: whether its audit log, or else its traces, say so."""
    audit, runs = project.state / "audit.jsonl", project.state / "runs"
    changes = _key_changes(audit) if audit.exists() else Counter()
    if not changes:
        traces = [*runs.glob("*/trace.jsonl"), *runs.glob("*/*/trace.jsonl")]
        changes = sum(map(_key_changes, traces), Counter[bytes]())
    return bool(changes[b"done"] or changes[b"skipped"]) or changes[b"taken"] > changes[b"released"]


def _key_changes(log: Path) -> Counter[bytes]:
    try:
        with log.open("rb") as lines:
            return Counter(found[1] for line in lines if (found := _KEY_CHANGE.search(line)))
    except OSError as error:
        raise Unavailable(f"cannot read {log}: {error.strerror}") from error
