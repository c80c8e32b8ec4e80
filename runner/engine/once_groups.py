"""`once`: running a group of steps under a key."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from runner.base.errors import Failed, RunnerError
from runner.engine.at_most_once import KeyAlreadyDone, OnceClaim
from runner.engine.context import StepContext
from runner.language.plan import Template, Text
from runner.language.templates import expressions_in
from runner.ledger.advice import how_to_resolve


def under_key(
    context: StepContext, written: Text | None, body: Callable[[StepContext], None]
) -> bool:
    """Run `body`, unless its key is done: then return False."""
    if written is None:
        body(context)
        return True
    at_most_once = context.run.at_most_once
    claim = OnceClaim(_key(context, written))
    if any(outer.key == claim.key for outer in context.claims):
        raise Failed(f'the once key "{claim.key}" stands inside itself', "give each its own key")
    try:
        at_most_once.check_key(claim)
        body(replace(context, claims=(*context.claims, claim)))
    except KeyAlreadyDone as signal:
        if signal.claim is not claim:
            at_most_once.settle(claim, context.step, passed=False)
            raise
        at_most_once.skip(claim, context.step)
        return False
    except BaseException as error:
        _settle_after_error(context, claim, error)
        raise
    at_most_once.settle(claim, context.step, passed=True)
    if claim.is_unsettled:
        advice = how_to_resolve(context.run.project, claim.key)
        context.run.warn("\n  ".join(advice), context.step)
    return True


def _settle_after_error(context: StepContext, claim: OnceClaim, error: BaseException) -> None:
    """Not being able to release a key is safe, and must not hide why the group ended."""
    try:
        context.run.at_most_once.settle(claim, context.step, passed=False)
    except RunnerError as fault:
        if isinstance(error, RunnerError) and fault.message not in error.message:
            error.hints.append(fault.message)
    if claim.is_unsettled and isinstance(error, RunnerError):
        error.hints += how_to_resolve(context.run.project, claim.key)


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
