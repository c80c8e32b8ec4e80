"""What the relay passes on, with the test at both ends, so that it decides what comes together."""

import os
import socket
import threading

import pytest

from runner.display.wayland.link import DISPLAY_ID, RelayLink
from runner.display.wayland.protocol import OPCODES
from runner.display.wayland.wire import message

REGISTRY, SOURCE = 2, 3


def encode(target, name, *arguments):
    return bytes(message(target, OPCODES[name], *arguments))


@pytest.fixture
def linked():
    app, app_side = socket.socketpair()
    compositor, compositor_side = socket.socketpair()
    link = RelayLink(app_side, compositor_side, threading.Condition())
    link.start()
    with app, compositor:
        app.settimeout(30)
        compositor.settimeout(30)
        yield app, link, compositor
        link.close()


def test_a_pipe_stays_with_its_message_when_a_reader_replaces_the_next_one(linked):
    """An app that is asked for its copied text, and gets no pipe for it, ends."""
    app, link, compositor = linked

    class Replacer:
        def read(self, name, passing):
            if name == "wl_data_source.cancelled":
                link.tell(SOURCE, "wl_data_source.target", "instead")
            return name == "wl_data_source.cancelled"

    link.readers.append(Replacer())
    app.sendall(
        encode(DISPLAY_ID, "wl_display.get_registry", REGISTRY)
        + encode(REGISTRY, "wl_registry.bind", 1, "wl_data_source", 3, SOURCE)
    )
    assert compositor.recv(1024)
    reader, writer = os.pipe()
    request = encode(SOURCE, "wl_data_source.send", "text/plain")
    socket.send_fds(compositor, [request + encode(SOURCE, "wl_data_source.cancelled")], [writer])
    os.close(writer)

    data, pipes, _, _ = socket.recv_fds(app, 1024, 4)

    assert data == request + encode(SOURCE, "wl_data_source.target", "instead")
    assert len(pipes) == 1
    with os.fdopen(pipes[0], "wb") as pipe:
        pipe.write(b"Ada")
    with os.fdopen(reader, "rb") as pipe:
        assert pipe.read() == b"Ada"
