"""Which task queue a sender and its workers meet on."""

from runner.base import settings

DEFAULT_QUEUE = "recipes"
QUEUE_VARIABLE = "RECIPE_QUEUE"


def queue_named(name: str | None) -> str:
    return name or settings.variable(QUEUE_VARIABLE) or DEFAULT_QUEUE
