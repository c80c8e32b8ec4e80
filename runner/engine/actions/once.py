"""`once`: a key is taken before its group acts, and is done as soon as its commit is."""

import hashlib
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from runner.base import settings
from runner.base.errors import Failed, RunnerError, Uncertain
from runner.base.project import Project
from runner.engine.context import StepContext
from runner.evidence.events import KeyChanged, Notice
from runner.language.plan import Template, Text
from runner.language.templates import expressions_in
from runner.ledger.ledger import LedgerEntry


@dataclass
class OnceClaim:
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


class _KeyAlreadyDone(Exception):
    """Another run did the work between this one's look at the key and its taking it."""

    def __init__(self, claim: OnceClaim) -> None:
        self.claim = claim


def under_key(
    context: StepContext, written: Text | None, body: Callable[[StepContext], None]
) -> bool:
    """Run `body`, unless its key is done: then return False."""
    if written is None:
        body(context)
        return True
    claim = OnceClaim(_key(context, written))
    if any(outer.key == claim.key for outer in context.claims):
        raise Failed(f'the once key "{claim.key}" stands inside itself', "give each its own key")
    try:
        if entry := context.run.ledger.look_up(claim.key):
            raise _obstacle(context, claim, entry)
        body(replace(context, claims=(*context.claims, claim)))
    except _KeyAlreadyDone as signal:
        if signal.claim is not claim:
            _settle(context, claim, passed=False)
            raise
        context.run.skipped.append(claim.key)
        _announce(context, claim, "skipped")
        return False
    except BaseException as error:
        # Not being able to release a key is safe, and must not hide why the group ended.
        try:
            _settle(context, claim, passed=False)
        except RunnerError as fault:
            if isinstance(error, RunnerError) and fault.message not in error.message:
                error.hints.append(fault.message)
        if claim.taken and not claim.done and isinstance(error, RunnerError):
            error.hints += how_to_resolve(context, claim.key)
        raise
    _settle(context, claim, passed=True)
    if claim.taken and not claim.done:
        advice = "\n  ".join(how_to_resolve(context, claim.key))
        context.run.emit(Notice(step=context.step or None, message=advice))
    return True


def take_keys(context: StepContext, summary: str, *, commit: bool) -> None:
    """Called before an action that is not repeatable. Raises if it must not be sent."""
    if commit and context.claims and context.claims[-1].commit_sent:
        raise Uncertain(
            f'a commit was already sent under the key "{context.claims[-1].key}"',
            "a key covers one commit, and later runs skip all of a group whose commit is done",
            "give each commit a key of its own; on a for_each, once is for each item",
        )
    for claim in context.claims:
        if not claim.taken:
            if entry := context.run.ledger.take(claim.key, str(context.run.folder)):
                raise _obstacle(context, claim, entry)
            claim.taken = True
            _announce(context, claim, "taken")
    if commit and context.claims:
        context.run.ledger.note_sending(context.claims[-1].key, context.run.secrets.redact(summary))


def commit_done(context: StepContext) -> None:
    if context.claims:
        *outer, claim = context.claims
        for enclosing in outer:
            enclosing.inner_done = True
        try:
            _finish(context, claim)
        except RunnerError as error:
            error.hints.append("the commit itself worked, but the ledger could not be told")
            raise


def note_handled_failure(context: StepContext) -> None:
    for claim in context.claims:
        claim.stumbled = True


def how_to_resolve(context: StepContext, key: str) -> list[str]:
    project = context.run.project
    is_here = Project.around(Path.cwd()).root == project.root or settings.ledger()
    going = "" if is_here else f"cd {shlex.quote(str(project.root))} && "

    def command(flag: str) -> str:
        words = [flag, "--", key] if key.startswith("-") else [key, flag]
        return going + shlex.join(["recipe", "resolve", *words])

    return [
        f'the key "{key}" stays taken until you have looked in the application, and run:',
        f"  {command('--done')}       if the work is there",
        f"  {command('--not-done')}   if it is not, so that the next run does it",
    ]


def _settle(context: StepContext, claim: OnceClaim, *, passed: bool) -> None:
    if not claim.taken or claim.done or context.run.in_doubt:
        return
    if claim.commit_sent and not claim.turned_down:
        return
    if passed and claim.inner_done and not claim.stumbled:
        _finish(context, claim)
        return
    context.run.ledger.release(claim.key)
    claim.taken = False
    _announce(context, claim, "released")


def _finish(context: StepContext, claim: OnceClaim) -> None:
    context.run.ledger.finish(claim.key)
    claim.done = True
    _announce(context, claim, "done")


def _announce(context: StepContext, claim: OnceClaim, state: str) -> None:
    context.run.emit(KeyChanged(step=context.step or None, key=claim.key, state=state))


def _obstacle(context: StepContext, claim: OnceClaim, entry: LedgerEntry) -> Exception:
    if entry.state == "done":
        return _KeyAlreadyDone(claim)
    if context.run.ledger.is_running(entry):
        return Uncertain(
            f'the key "{claim.key}" is taken by a run that is still going, on {entry.host}',
            f"its folder is {entry.run_dir}; run this again when it has ended",
        )
    return Uncertain(
        f'the key "{claim.key}" was taken at {entry.changed} by a run that did not finish it',
        f"that run's last word: {entry.note}",
        f"its evidence: {entry.run_dir}",
        *how_to_resolve(context, claim.key),
    )


def _key(context: StepContext, written: Text) -> str:
    key = context.scope.text(written)
    parts = expressions_in(written) if isinstance(written, Template) else []
    if isinstance(written, Template) and "{%" in written.source:
        parts = [written]
    texts = [context.scope.text(part) for part in parts]
    if not key.strip() or not all(text.strip() for text in texts):
        raise Failed(
            f'the once key "{key}" has an empty part',
            "different items would share it, and all but the first would be skipped",
        )
    if not key.isprintable():
        key = key.encode("unicode_escape").decode()
    if context.scope.is_secret(written):
        # The ledger must tell such keys apart without holding the secret.
        digest = hashlib.scrypt(key.encode(), salt=b"recipe once key", n=2**14, r=8, p=1)
        return f"secret-{digest.hex()[:24]}"
    if any(context.run.secrets.shows(text) for text in texts):
        raise Failed("a part of the once key shows a secret, which the ledger may not hold")
    return key
