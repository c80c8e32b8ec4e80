"""`once`: a key is taken before its group acts, and is done as soon as its commit is."""

import hashlib
import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from runner.engine.ledger.keys import Entry
from runner.engine.run import Frame
from runner.errors import Failed, RunnerError, Uncertain
from runner.evidence.events import KeyChanged, Notice
from runner.language.plan import Template, Text
from runner.language.templates import expressions_in
from runner.project import Project


@dataclass
class Claim:
    key: str
    taken: bool = False
    done: bool = False
    commit_sent: bool = False
    # The commit met its `fails_if`, so it is known to have changed nothing.
    turned_down: bool = False
    # A commit under a key inside this one was done. Those keys guard their own commits.
    inner_done: bool = False
    # A failure under this key was handled, so some of its work may not have been done.
    stumbled: bool = False


class _DoneMeanwhile(Exception):
    """Another run did the work between this one's look at the key and its taking it."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim


def under_key(frame: Frame, written: Text | None, body: Callable[[Frame], None]) -> bool:
    """Run `body`, unless its key is done: then return False."""
    if written is None:
        body(frame)
        return True
    claim = Claim(_key(frame, written))
    if any(outer.key == claim.key for outer in frame.claims):
        raise Failed(f'the once key "{claim.key}" stands inside itself', "give each its own key")
    try:
        if entry := frame.run.ledger.look_up(claim.key):
            raise _obstacle(frame, claim, entry)
        body(replace(frame, claims=(*frame.claims, claim)))
    except _DoneMeanwhile as signal:
        if signal.claim is not claim:
            _settle(frame, claim, passed=False)
            raise
        frame.run.skipped.append(claim.key)
        _announce(frame, claim, "skipped")
        return False
    except BaseException as error:
        # Not being able to release a key is safe, and must not hide why the group ended.
        try:
            _settle(frame, claim, passed=False)
        except RunnerError as fault:
            if isinstance(error, RunnerError) and fault.message not in error.message:
                error.hints.append(fault.message)
        if claim.taken and not claim.done and isinstance(error, RunnerError):
            error.hints += how_to_resolve(frame, claim.key)
        raise
    _settle(frame, claim, passed=True)
    if claim.taken and not claim.done:
        advice = "\n  ".join(how_to_resolve(frame, claim.key))
        frame.run.emit(Notice(step=frame.step or None, message=advice))
    return True


def take_keys(frame: Frame, summary: str, *, commit: bool) -> None:
    """Called before an action that is not repeatable. Raises if it must not be sent."""
    if commit and frame.claims and frame.claims[-1].commit_sent:
        raise Uncertain(
            f'a commit was already sent under the key "{frame.claims[-1].key}"',
            "a key covers one commit, and later runs skip all of a group whose commit is done",
            "give each commit a key of its own; on a for_each, once is for each item",
        )
    for claim in frame.claims:
        if not claim.taken:
            if entry := frame.run.ledger.take(claim.key, str(frame.run.folder)):
                raise _obstacle(frame, claim, entry)
            claim.taken = True
            _announce(frame, claim, "taken")
    if commit and frame.claims:
        frame.run.ledger.note_sending(frame.claims[-1].key, frame.run.secrets.redact(summary))


def commit_done(frame: Frame) -> None:
    if frame.claims:
        *outer, claim = frame.claims
        for enclosing in outer:
            enclosing.inner_done = True
        try:
            _finish(frame, claim)
        except RunnerError as error:
            error.hints.append("the commit itself worked, but the ledger could not be told")
            raise


def note_handled_failure(frame: Frame) -> None:
    for claim in frame.claims:
        claim.stumbled = True


def how_to_resolve(frame: Frame, key: str) -> list[str]:
    project = frame.run.project
    is_here = Project.around(Path.cwd()).root == project.root or os.environ.get("RECIPE_LEDGER")
    going = "" if is_here else f"cd {shlex.quote(str(project.root))} && "

    def command(flag: str) -> str:
        words = [flag, "--", key] if key.startswith("-") else [key, flag]
        return going + shlex.join(["recipe", "resolve", *words])

    return [
        f'the key "{key}" stays taken until you have looked in the application, and run:',
        f"  {command('--done')}       if the work is there",
        f"  {command('--not-done')}   if it is not, so that the next run does it",
    ]


def _settle(frame: Frame, claim: Claim, *, passed: bool) -> None:
    if not claim.taken or claim.done or frame.run.in_doubt:
        return
    if claim.commit_sent and not claim.turned_down:
        return
    if passed and claim.inner_done and not claim.stumbled:
        _finish(frame, claim)
        return
    frame.run.ledger.release(claim.key)
    claim.taken = False
    _announce(frame, claim, "released")


def _finish(frame: Frame, claim: Claim) -> None:
    frame.run.ledger.finish(claim.key)
    claim.done = True
    _announce(frame, claim, "done")


def _announce(frame: Frame, claim: Claim, state: str) -> None:
    frame.run.emit(KeyChanged(step=frame.step or None, key=claim.key, state=state))


def _obstacle(frame: Frame, claim: Claim, entry: Entry) -> Exception:
    if entry.state == "done":
        return _DoneMeanwhile(claim)
    if frame.run.ledger.is_running(entry):
        return Uncertain(
            f'the key "{claim.key}" is taken by a run that is still going, on {entry.host}',
            f"its folder is {entry.run_dir}; run this again when it has ended",
        )
    return Uncertain(
        f'the key "{claim.key}" was taken at {entry.changed} by a run that did not finish it',
        f"that run's last word: {entry.note}",
        f"its evidence: {entry.run_dir}",
        *how_to_resolve(frame, claim.key),
    )


def _key(frame: Frame, written: Text) -> str:
    key = frame.scope.text(written)
    parts = expressions_in(written) if isinstance(written, Template) else []
    if isinstance(written, Template) and "{%" in written.source:
        parts = [written]
    texts = [frame.scope.text(part) for part in parts]
    if not key.strip() or not all(text.strip() for text in texts):
        raise Failed(
            f'the once key "{key}" has an empty part',
            "different items would share it, and all but the first would be skipped",
        )
    if not key.isprintable():
        key = key.encode("unicode_escape").decode()
    if frame.scope.is_secret(written):
        # The ledger must tell such keys apart without holding the secret.
        digest = hashlib.scrypt(key.encode(), salt=b"recipe once key", n=2**14, r=8, p=1)
        return f"secret-{digest.hex()[:24]}"
    if any(frame.run.secrets.shows(text) for text in texts):
        raise Failed("a part of the once key shows a secret, which the ledger may not hold")
    return key
