"""What is put to a provider, and what comes back."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from runner.base import settings
from runner.base.errors import Unavailable
from runner.base.text import shorten
from runner.guard.origins import origin

# Thinking counts towards it.
MOST_OUTPUT_TOKENS = 8000
# A question changes nothing, so the SDKs may put it again after a 429, a 5xx or a lost connection.
RETRIES = 2
_KEY_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY")


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    png: bytes | None = None


@dataclass(frozen=True, slots=True)
class ModelRequest:
    system: str
    turns: tuple[Message, ...]
    # A JSON Schema for the answer.
    schema: dict[str, Any]
    # Every object in the schema is closed and requires all of its properties.
    strict: bool = True


@dataclass(frozen=True, slots=True)
class ModelResponse:
    text: str
    input_tokens: int
    output_tokens: int
    # Why the model stopped, unless it was because its answer was complete.
    stopped: str | None = None
    # The key under which the answer stands, if the provider had to wrap its schema.
    envelope: str | None = None


class Provider(Protocol):
    def ask(self, model: str, question: ModelRequest) -> ModelResponse:
        """Raises Unavailable if the service cannot be reached, or turns the request down."""

    def close(self) -> None: ...


def count(tokens: object) -> int:
    """Not every server reports usage."""
    return tokens if isinstance(tokens, int) else 0


def service_fault(error: Exception, base_url: object, prefix: str) -> Unavailable:
    """The SDKs' errors are alike. `prefix` begins the names of the provider's variables."""
    service = origin(str(base_url))
    status = getattr(error, "status_code", None)
    if not isinstance(status, int) or status < 300:
        cause = _without_keys(str(error.__cause__ or error))
        return Unavailable(
            f"{service} gave no usable reply: {cause}", f"check the network, and {prefix}_BASE_URL"
        )
    hints = {
        400: "check that the model can answer to a JSON Schema, and see pictures if vision is on",
        401: f"check {prefix}_API_KEY",
        403: f"check {prefix}_API_KEY",
        404: f"check the name given by --model or RECIPE_MODEL, and {prefix}_BASE_URL",
    }
    return Unavailable(
        f"{service} answered with status {status}: {_without_keys(str(error))}",
        hints.get(status, "try again later"),
    )


def _without_keys(text: str) -> str:
    for name in _KEY_VARIABLES:
        if len(key := settings.variable(name)) >= 8:
            text = text.replace(key, "«key»")
    return shorten(text, 300)
