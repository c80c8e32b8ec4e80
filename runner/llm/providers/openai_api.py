"""OpenAI's Chat Completions API, which local servers speak too."""

import base64
from typing import Any

import openai

from runner.base import settings
from runner.base.errors import Unavailable
from runner.llm.providers import base
from runner.llm.providers.base import Message, ModelRequest, ModelResponse

_ENVELOPE = "answer"


class OpenAIProvider:
    def __init__(self, seconds: float) -> None:
        # A local server wants no key, but the SDK does.
        key = settings.variable("OPENAI_API_KEY") or (
            settings.variable("OPENAI_BASE_URL") and "none"
        )
        if not key:
            raise Unavailable(
                "there is no key for it",
                "set OPENAI_API_KEY, or for a local server OPENAI_BASE_URL",
            )
        self._client = openai.OpenAI(api_key=key, timeout=seconds, max_retries=base.RETRIES)

    def ask(self, model: str, question: ModelRequest) -> ModelResponse:
        wrapped = question.schema.get("type") != "object"
        schema = _wrapped(question.schema) if wrapped else question.schema
        try:
            completion = self._client.chat.completions.create(
                model=model,
                max_completion_tokens=base.MOST_OUTPUT_TOKENS,
                messages=[
                    {"role": "system", "content": question.system},
                    *map(_message, question.turns),
                ],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "answer", "schema": schema, "strict": question.strict},
                },
            )
            choice = completion.choices[0]
            stopped = "refusal" if choice.message.refusal else str(choice.finish_reason)
        except Exception as error:
            raise base.service_fault(error, self._client.base_url, "OPENAI") from error
        return ModelResponse(
            str(choice.message.content or ""),
            base.count(getattr(completion.usage, "prompt_tokens", 0)),
            base.count(getattr(completion.usage, "completion_tokens", 0)),
            None if stopped == "stop" else stopped,
            _ENVELOPE if wrapped else None,
        )

    def close(self) -> None:
        self._client.close()


def _wrapped(schema: dict[str, Any]) -> dict[str, Any]:
    """The API takes only an object at the top. References start there, so `$defs` moves up."""
    inner = {key: value for key, value in schema.items() if key != "$defs"}
    outer = {"type": "object", "properties": {_ENVELOPE: inner}, "required": [_ENVELOPE]}
    return outer | ({"$defs": schema["$defs"]} if "$defs" in schema else {})


def _message(turn: Message) -> Any:
    if turn.png is None:
        return {"role": turn.role, "content": turn.text}
    url = f"data:image/png;base64,{base64.b64encode(turn.png).decode()}"
    content = [
        {"type": "image_url", "image_url": {"url": url}},
        {"type": "text", "text": turn.text},
    ]
    return {"role": turn.role, "content": content}
