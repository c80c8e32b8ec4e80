"""Generated recipes, with faults injected, then reruns and replays: no unknown is sent again."""

import itertools
import json
import random
from dataclasses import dataclass, replace

import pytest

from runner.drivers.driver import NoAnswer
from runner.ui.actions import ActionResult

UNKNOWN = ("hang", "silence", "interrupt")
FAULTS = (*UNKNOWN, "refuse", "refuse", "bounce", *["none"] * 14)


@dataclass(frozen=True)
class Place:
    depth: int
    # A template that gives the round of each enclosing loop, and how many of those there are.
    rounds: str = ""
    loops: int = 0
    in_retry: bool = False
    keyed: bool = False


class Author:
    """Writes a valid recipe in which each action has a button of its own, in each round."""

    def __init__(self, rng, write):
        self.rng = rng
        self.write = write
        # For each button, whether a key guards it.
        self.buttons = {}
        self.numbers = itertools.count(1)

    def steps(self, place):
        return [self.step(place) for _ in range(self.rng.randint(1, 2))]

    def step(self, place):
        kinds = ["act"]
        if place.depth:
            kinds += ["catch", "retry", "repeat", "use", "for_each"]
            kinds += [] if place.in_retry or place.keyed else ["once", "once"]
        number = next(self.numbers)
        inner = replace(place, depth=place.depth - 1)
        looped = replace(inner, rounds=f"{place.rounds}{{{{ n{number} }}}}", loops=place.loops + 1)
        match self.rng.choice(kinds):
            case "catch":
                return {"steps": self.steps(inner), "catch": self.steps(inner)}
            case "retry":
                return {"retry": 3, "steps": self.steps(replace(inner, in_retry=True))}
            case "repeat":
                count = {"set": {f"n{number}": "{{ loop.index }}"}}
                return {"repeat": 2, "steps": [count, *self.steps(looped)]}
            case "for_each":
                loop = {"for_each": [1, 2], "as": f"n{number}", "on_error": "continue"}
                return loop | {"steps": self.steps(looped)}
            case "use":
                steps = self.steps(replace(inner, rounds="{{ rounds }}"))
                self.write(as_yaml({"inputs": {"rounds": {}}, "steps": steps}), f"{number}.yaml")
                return {"use": f"{number}.yaml", "with": {"rounds": place.rounds}}
            case "once":
                inner = replace(inner, keyed=True)
                steps = [*self.steps(inner), self.act(inner) | {"commit": True}]
                return {"once": f"{{{{ 'key{number}-' ~ {_joined(place)} }}}}", "steps": steps}
        return self.act(place)

    def act(self, place):
        stem = f"B{next(self.numbers)}-"
        for rounds in itertools.product("12", repeat=place.loops):
            self.buttons[stem + "".join(rounds)] = place.keyed and not place.in_retry
        name = stem + place.rounds
        step = {"act": "click", "target": name, "expect": f"ok {name}", "fails_if": f"no {name}"}
        return step | ({"repeatable": True} if place.in_retry else {})


def _joined(place):
    return " ~ ".join(place.rounds.replace("{{", "").replace("}}", "").split()) or "''"


def as_yaml(recipe):
    return "".join(f"{key}: {json.dumps(value)}\n" for key, value in recipe.items())


@pytest.mark.parametrize("seed", range(60))
def test_no_mix_of_steps_reruns_and_replays_repeats_an_unknown_action(seed, play, app, write):
    rng = random.Random(seed)
    author = Author(rng, write)
    recipe = as_yaml({"steps": author.steps(Place(4)), "finally": [author.act(Place(0))]})
    in_doubt = []

    def answer(name):
        fault = rng.choice(FAULTS)
        app.hide(f"ok {name}"), app.hide(f"no {name}")
        if fault in UNKNOWN:
            in_doubt.append((name, len(app.received)))
        if fault == "hang":
            raise NoAnswer("frozen")
        if fault == "interrupt":
            raise KeyboardInterrupt
        if fault == "bounce":
            return ActionResult(rejected="it bounced")
        if fault != "silence":
            app.show(f"{'no' if fault == 'refuse' else 'ok'} {name}", "status")
        return None

    result, under_a_key, in_this_chain = None, set(), set()
    for turn in range(6):
        app.elements.clear()
        for name in author.buttons:
            app.show(name)
            app.on[name] = lambda name=name: answer(name)
        in_doubt.clear()
        before = len(app.received)
        if turn and rng.random() < 0.5:
            result = play.again(result, screens="none")
        else:
            result, in_this_chain = play(recipe, screens="none"), set()
        assert result.status not in ("invalid", "crashed"), result.error
        sent = {name for _, name, _ in app.received[before:]}
        assert not sent & under_a_key, "a later run repeated an unknown action under a key"
        assert not sent & in_this_chain, "a replay repeated an unknown action"
        for name, position in in_doubt:
            assert len(app.received) == position, "the run went on past an unknown outcome"
            assert result.status == "uncertain"
            in_this_chain.add(name)
            if author.buttons[name]:
                under_a_key.add(name)
    assert app.received
