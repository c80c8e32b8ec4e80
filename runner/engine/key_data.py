"""The data of a key: the values of the variables that its group uses."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from runner.base.secrets import Secrets
from runner.data.values import as_text, exact_number, to_json
from runner.engine.scope import Scope
from runner.language.once_analysis import VariablePath
from runner.ledger.entries import Digests
from runner.ledger.keys import tidy


@dataclass(frozen=True, slots=True)
class _Reading:
    value: object
    text: str
    digest: str


@dataclass(frozen=True, slots=True)
class KeyData:
    # For comparing in memory only, as secrets are among them.
    digests: Digests = field(default_factory=dict)
    # Of the variables that are not known to be secret.
    texts: Mapping[str, str] = field(default_factory=dict)

    def without(self, secrets: Secrets) -> Digests:
        """What may be stored. Ask late: a value may turn out to be a password when it is typed."""
        return {
            name: self.digests[name] for name, text in self.texts.items() if not secrets.shows(text)
        }


class KeyDataReader:
    def __init__(self, run_folder: str = "") -> None:
        self._run_folder = run_folder
        # A table that every round looks into is digested once.
        self._last: dict[str, _Reading] = {}

    def read(self, paths: Iterable[VariablePath], scope: Scope) -> KeyData:
        digests, texts = {}, {}
        for variable, *parts in paths:
            if variable not in scope.values:
                continue
            name, value = variable, scope.values[variable]
            for part in parts:
                if not isinstance(value, Mapping) or part not in value:
                    break
                name, value = f"{name}.{part}", value[part]
            reading = self._reading(name, value)
            digests[name] = reading.digest
            if not scope.holds_secret(variable):
                texts[name] = reading.text
        return KeyData(digests, texts)

    def _reading(self, name: str, value: object) -> _Reading:
        if name not in self._last or self._last[name].value is not value:
            text = json.dumps(to_json(value), ensure_ascii=False)
            comparable = json.dumps(self._comparable(value), sort_keys=True)
            digest = hashlib.sha256(comparable.encode()).hexdigest()[:12]
            self._last[name] = _Reading(value, text, digest)
        return self._last[name]

    def _comparable(self, value: object) -> object:
        """Spacing, capitals, trailing zeros and the run's own folder make no other work of it."""
        if isinstance(value, Mapping):
            return {str(key): self._comparable(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._comparable(item) for item in value]
        if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
            text = as_text(exact_number(value))
            return text.rstrip("0").removesuffix(".") if "." in text else text
        return tidy(str(to_json(value)).replace(self._run_folder, "")).casefold()
