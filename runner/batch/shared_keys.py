"""Finds rows that share a key but not their data, where the inputs alone can tell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from runner.base.errors import Failed, Invalid
from runner.base.secrets import Secrets
from runner.engine.inputs import bind_inputs
from runner.engine.key_data import KeyDataReader
from runner.engine.key_meetings import TELL_THEM_APART
from runner.engine.once_groups import key_text
from runner.engine.scope import Scope
from runner.language.once_analysis import always_commits, data_of, names_stored_in
from runner.language.plan import Group, Plan, Step, Text
from runner.ledger.entries import Digests, differing
from runner.ledger.keys import OnceKey

_MOST_CLASHES = 20


def refuse_key_clashes(plan: Plan, rows: Iterable[tuple[str, Mapping[str, object]]]) -> None:
    """Each row is its label and its inputs. Other clashes show when their rows run."""
    clashes = list(_clashes(plan, rows))
    if not clashes:
        return
    first, *others = clashes
    if len(others) > _MOST_CLASHES:
        others[_MOST_CLASHES:] = [f"and {len(others) - _MOST_CLASHES} more rows"]
    advice = "only the first would be done, and the other skipped"
    raise Invalid(first, advice, TELL_THEM_APART, *others, "no row was started")


def _clashes(plan: Plan, rows: Iterable[tuple[str, Mapping[str, object]]]) -> Iterator[str]:
    groups = [(once, data_of(group), stored) for once, group, stored in _sure_groups(plan)]
    if not groups:
        return
    reader = KeyDataReader()
    seen: dict[str, tuple[str, Digests]] = {}
    for label, given in rows:
        secrets = Secrets()
        inputs = bind_inputs(plan, given, secrets)
        for once, paths, stored in groups:
            scope = Scope(secrets)
            for name in inputs.keys() - stored:
                scope.bind(name, inputs[name], secret=plan.inputs[name].secret)
            try:
                key = OnceKey.of(key_text(scope, once)[0])
            except Failed:
                # It needs what a step gives, or it is at fault, which its own run will say.
                continue
            digests = reader.read(paths, scope).digests
            earlier, theirs = seen.setdefault(key.plain, (label, digests))
            if names := differing(theirs, digests):
                shown = "" if scope.is_secret(once) else f' "{secrets.redact(key.name)}"'
                yield (
                    f"{earlier} and {label} have the same once key{shown}, "
                    f"but different data: {', '.join(names)}"
                )


def _sure_groups(plan: Plan) -> Iterator[tuple[Text, Group | Plan, set[str]]]:
    """The keys under which every row commits, each with the names that steps may have changed."""
    if plan.once and always_commits(plan.steps):
        yield plan.once, plan, set()
    stored = names_stored_in(plan.steps)
    for group in _unconditional(plan.steps):
        if group.once and always_commits(group.steps):
            yield group.once, group, stored


def _unconditional(steps: Sequence[Step]) -> Iterator[Group]:
    for step in steps:
        if isinstance(step, Group) and not step.when:
            yield step
            yield from _unconditional(step.steps)
