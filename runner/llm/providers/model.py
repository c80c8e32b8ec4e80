"""A run's model: which one it is, how long it may take and how much it may be used."""

import json
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from decimal import Decimal
from typing import Any

from runner.base import settings
from runner.base.clock import format_duration
from runner.base.errors import Failed, Invalid, Unavailable
from runner.llm.providers.base import ModelRequest, ModelResponse, Provider

DEFAULT = "anthropic:claude-sonnet-5-6"
_INSTALL = {"anthropic": "pip install anthropic", "openai": "pip install 'recipe-runner[openai]'"}
_STOPS = {
    **dict.fromkeys(("refusal", "content_filter"), "refused to answer"),
    **dict.fromkeys(("max_tokens", "length", "model_context_window_exceeded"), "was cut off"),
}


class BadAnswer(Failed):
    """The model replied, but with nothing that may be acted on."""

    def __init__(self, what_it_did: str) -> None:
        super().__init__(f"the model {what_it_did}")


class Model:
    def __init__(self, chosen: str | None = None, *, default_timeout: float = 60) -> None:
        """Reads the settings, and reaches for nothing."""
        self.name = chosen or settings.variable("RECIPE_MODEL") or DEFAULT
        self._kind, _, self.own_name = self.name.partition(":")
        if self._kind not in _INSTALL or not self.own_name:
            raise Invalid(
                f'the model is "{self.name}", and must be anthropic:NAME or openai:NAME',
                f"for example: --model {DEFAULT}",
            )
        self._seconds = _setting("RECIPE_MODEL_TIMEOUT", default_timeout)
        self._most_calls = _setting("RECIPE_MODEL_CALLS", 100)
        self._most_tokens = _setting("RECIPE_MODEL_TOKENS", 1_000_000)
        self._provider: Provider | None = None
        self.calls = self.input_tokens = self.output_tokens = 0

    def ask(self, question: ModelRequest) -> ModelResponse:
        for used, most, unit in (
            (self.calls, self._most_calls, "calls"),
            (self.input_tokens + self.output_tokens, self._most_tokens, "tokens"),
        ):
            if used >= most:
                raise Failed(
                    f"this step needs the model, and the run has used its {most:,.0f} {unit}",
                    f"to allow more, set RECIPE_MODEL_{unit.upper()}",
                )
        try:
            provider = self._provider = self._provider or self._open()
            self.calls += 1
            reply = self._in_time(provider, question)
        except Unavailable as error:
            error.message = f"this step needs the model {self.name}, and {error.message}"
            raise
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens
        return reply

    def close(self) -> None:
        if self._provider:
            self._provider.close()

    def _open(self) -> Provider:
        try:
            provider_class = _provider_class(self._kind)
        except ImportError as cause:
            raise Unavailable("its SDK is not installed", _INSTALL[self._kind]) from cause
        try:
            provider = provider_class(self._seconds)
        except Unavailable:
            raise
        except Exception as error:
            advice = f"check {self._kind.upper()}_BASE_URL and the proxy variables"
            raise Unavailable(f"its SDK did not start ({type(error).__name__})", advice) from error
        return provider

    def _in_time(self, provider: Provider, question: ModelRequest) -> ModelResponse:
        """An SDK's timeout is for each read of each try. This deadline is for all of it."""
        future: Future[ModelResponse] = Future()

        def work() -> None:
            try:
                future.set_result(provider.ask(self.own_name, question))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=work, name="model", daemon=True).start()
        try:
            return future.result(self._seconds)
        except TimeoutError as cause:
            raise Unavailable(
                f"it did not answer in {format_duration(self._seconds)}",
                "to wait longer, set RECIPE_MODEL_TIMEOUT to a number of seconds",
            ) from cause


def answer_in(reply: ModelResponse) -> Any:
    """The JSON of a complete answer, its fractions as exact decimals."""
    if reply.stopped:
        raise BadAnswer(f"{_STOPS.get(reply.stopped, 'did not finish')} ({reply.stopped})")
    # Where the schema was not enforced, models like to put a fence round their JSON.
    text = re.sub(r"\A\s*```(?:json)?|```\s*\Z", "", reply.text)
    try:
        answer = json.loads(text, parse_float=Decimal, parse_constant=_no_number)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadAnswer("gave an answer that is not JSON") from error
    if reply.envelope and isinstance(answer, dict) and answer.keys() == {reply.envelope}:
        return answer[reply.envelope]
    return answer


def _no_number(word: str) -> None:
    raise ValueError(word)


def _provider_class(kind: str) -> Callable[[float], Provider]:
    """An SDK takes seconds to import, so only the chosen one is loaded."""
    if kind == "anthropic":
        from runner.llm.providers.anthropic_api import AnthropicProvider

        return AnthropicProvider
    from runner.llm.providers.openai_api import OpenAIProvider

    return OpenAIProvider


def _setting(variable: str, default: float) -> float:
    text = settings.variable(variable)
    if text and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text):
        raise Invalid(f'{variable} is "{text}", and must be a number, such as {default}')
    return float(text or default)
