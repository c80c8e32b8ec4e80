"""Doing a recorded run again, from its folder alone."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from runner.base import settings
from runner.base.errors import Invalid, RunnerError
from runner.base.secrets import TYPED, marker_for
from runner.engine.options import Options
from runner.engine.recorded_run import RecordedRun
from runner.evidence.result import Result, refused
from runner.evidence.stream import Listener
from runner.evidence.trace import unpack
from runner.guard.policy import Chooser, Mode
from runner.language.plan import Plan
from runner.session.compiling import compile_file
from runner.session.hosts import DriverHosts
from runner.session.lifecycle import execute

_ANY_MARKER = re.compile(r"«(?:secret(?: \w+)?|password)»")


def replay(
    record: RecordedRun,
    given: Mapping[str, object],
    options: Options,
    hosts: DriverHosts,
    *,
    listeners: Iterable[Listener] = (),
) -> Result:
    try:
        secrets = _secrets(record, given)
        record.restore({marker_for(name): value for name, value in secrets.items()})
        plan = _stored_plan(record)
        inputs = {**_recorded_inputs(record, given), **secrets}
    except RunnerError as error:
        return refused(error)
    mode = Mode.strictest(options.mode, Mode(record.start.mode))
    options = replace(options, chosen_by=Chooser(record.start.chosen_by), mode=mode)
    return execute(plan, inputs, options, hosts, listeners=listeners, record=record)


def _secrets(record: RecordedRun, given: Mapping[str, object]) -> dict[str, str]:
    """A trace holds no secret, so each is taken again from `-i` or the environment."""
    names = record.start.secret_inputs
    secrets = {name: str(given[name]) for name in names if name in given}
    for name, variable in record.start.secret_sources.items():
        if name not in secrets and settings.variable(variable):
            secrets[name] = settings.variable(variable)
    for name in names:
        if name not in secrets:
            advice = f"give it again with -i {name}=VALUE"
            if variable := record.start.secret_sources.get(name, ""):
                advice += f", or set {variable}"
            raise Invalid(f"input {name} is a secret, which the trace does not hold", advice)
    return secrets


def _recorded_inputs(record: RecordedRun, given: Mapping[str, object]) -> dict[str, object]:
    inputs = {name: unpack(value) for name, value in record.start.inputs.items()}
    hidden = [name for name, value in inputs.items() if _ANY_MARKER.search(str(value))]
    for name in hidden:
        if name not in given:
            raise Invalid(
                f"input {name} held a password, which the trace does not keep",
                f"give it again with -i {name}=VALUE",
            )
        inputs[name] = given[name]
    if others := given.keys() - {*hidden, *record.start.secret_inputs}:
        raise Invalid(
            f"a replay uses the recorded inputs, and {min(others)} is not one of its secrets",
            "to run with other inputs, use: recipe run",
        )
    return inputs


def _stored_plan(record: RecordedRun) -> Plan:
    sources = record.start.sources

    def read(path: Path) -> bytes:
        text = sources.get(str(path), sources.get(str(path.resolve())))
        if text is None:
            raise FileNotFoundError(2, "it is not in the trace", str(path))
        return _with_passwords(text, path).encode()

    return compile_file(Path(record.start.recipe), read=read)


def _with_passwords(stored: str, path: Path) -> str:
    """A password written into the recipe itself can only come back from that file, unchanged."""
    if TYPED not in stored:
        return stored
    pattern = ".+?".join(map(re.escape, _ANY_MARKER.split(stored.replace("\r\n", "\n"))))
    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, ValueError):
        text = ""
    if not re.fullmatch(pattern, text):
        raise Invalid(
            f"{path.name} had a password written in it, which the trace does not keep",
            "make the password an input with secret: true, and its runs will replay",
        )
    return text
