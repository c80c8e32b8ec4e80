"""Passwords become secret inputs, and are known only so that they can be kept out."""

from typing import Any
from urllib.parse import unquote, urlsplit

from runner.authoring.recipe_writer import RecipeDraft, TemplateText, identifier, variable
from runner.base.secrets import HIDDEN, SHORT, Secrets, marker_for
from runner.drivers.target_generation import as_literal


class Passwords:
    def __init__(self, draft: RecipeDraft, app: str) -> None:
        self._draft, self._app = draft, app
        self._names: dict[str, str] = {}
        self._secrets = Secrets()
        self._inherited = set(draft.inputs)

    def adopt(self, name: str, text: str) -> None:
        """The value of a secret input that the draft has already."""
        self._names[text] = name
        self._secrets.add(text, marker_for(name), shortest=SHORT)

    def declare(self, caption: str, text: str) -> TemplateText:
        """The same text is the same input. Where it is not known, so is the same caption."""
        stem = identifier(caption, "password")
        stem = stem if "pass" in stem else f"{stem}_secret"
        name = self._names.get(text, stem)
        if text and text not in self._names:
            taken = self._draft.inputs
            names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 2)))
            name = self._names[text] = next(each for each in names if each not in taken)
            self._secrets.add(text, marker_for(name), shortest=SHORT)
        if name in self._inherited:
            return variable(name)
        return self._draft.secret(name, f"{self._app}_{name}".upper())

    def in_url(self, url: str) -> str:
        """An address may carry a password before its host."""
        if isinstance(url, TemplateText) or not (password := urlsplit(url).password):
            return url
        start, _, rest = url.partition(f":{password}@")
        secret = self.declare("login password", unquote(password))
        encoded = secret.replace(" }}", " | urlencode }}")
        return TemplateText(f"{as_literal(start)}:{encoded}@{as_literal(rest)}")

    def shown_in(self, value: object) -> bool:
        return bool(self._secrets.redact_data(value) != value)

    def masked(self, value: Any) -> Any:
        """Step data in which each password that shows has given way to its variable."""
        if isinstance(value, dict):
            return {key: self.masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.masked(item) for item in value]
        if (
            not isinstance(value, str)
            or isinstance(value, TemplateText)
            or not self.shown_in(value)
        ):
            return value
        text = as_literal(self._secrets.redact(value))
        for name in self._names.values():
            text = text.replace(marker_for(name), variable(name))
        # One that is spelled otherwise, as in a URL, is not told from the others.
        return TemplateText(text.replace(HIDDEN, variable(next(reversed(self._names.values())))))

    def forget_unused(self) -> None:
        """A password that was typed over leaves no input behind."""
        used = repr([self._draft.apps, self._draft.steps])
        inputs = self._draft.inputs
        kept = [name for name in inputs if name in self._inherited or f"{{{{ {name} " in used]
        self._draft.inputs = {name: inputs[name] for name in kept}
