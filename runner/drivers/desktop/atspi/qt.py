"""What only Qt needs."""

from runner.drivers.desktop.atspi.application import ROOT, Application
from runner.drivers.desktop.atspi.bus import REGISTRY
from runner.drivers.desktop.atspi.properties import PROPERTIES


def await_held_keys(app: Application) -> None:
    """Return once Qt has acted on the keys that it has read.

    It offers each key to the registry, for screen readers, and holds it until the reply comes.
    Meanwhile it answers pings, takes clicks and moves the focus. The bus keeps each sender's
    messages in order, so a round trip to each party in turn comes behind those keys.
    """
    question = PROPERTIES["count"].call
    app.ask(app.root, question)  # The offers have been sent.
    app.bus.ask(REGISTRY, ROOT, question)  # They have been answered.
    app.ask(app.root, question)  # Qt has the answers, and has queued the keys again.
    app.ask(app.root, question)  # It has got through that queue.
