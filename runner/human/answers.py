"""Answers given ahead with `--answer`."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Protocol

from runner.base.errors import NeedsHuman
from runner.human.questions import Question

EVERY = "[*]"


class AnswerSource(Protocol):
    def take(self, question: Question, also: Question) -> str | None: ...


class Answers:
    """`ID` answers one asking, in the order given; `ID[*]` answers all that are left."""

    def __init__(self, given: Iterable[tuple[str, str]] = ()) -> None:
        self._queues: dict[str, deque[str]] = defaultdict(deque)
        for step_id, answer in given:
            self._queues[step_id].append(answer)

    def take(self, question: Question, also: Question) -> str | None:
        """A choice may be given as it is shown, or as it stands in `also`, with its secrets."""
        if question.id is None:
            return None
        if self._queues[question.id]:
            answer = self._queues[question.id].popleft()
        elif standing := self._queues[question.id + EVERY]:
            answer = standing[-1]
        else:
            return None
        understood = question.understand(answer)
        if understood is None and (understood := also.understand(answer)) is None:
            takes = ", ".join(question.choices) or "yes, no"
            raise NeedsHuman(f"the --answer for {question.id} is not one of: {takes}")
        return understood
