"""A loopback server that speaks only HTTP/2."""

import socketserver
import threading
from contextlib import suppress

from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import RequestReceived


class Http2Server(socketserver.ThreadingTCPServer):
    """A POST to /pay drops the connection. One to /slow is answered after the next request."""

    daemon_threads = True

    def __init__(self, tls, page):
        super().__init__(("127.0.0.1", 0), None)
        tls.set_alpn_protocols(["h2"])
        self.url = f"https://127.0.0.1:{self.server_address[1]}/"
        self.posts = []
        self._tls, self._page = tls, page
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    def finish_request(self, request, _address):
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) as line:
            self._converse(line)

    def _converse(self, line):
        connection = H2Connection(H2Configuration(client_side=False, header_encoding="utf-8"))
        connection.initiate_connection()
        unanswered = []
        while data := line.recv(65536):
            for event in connection.receive_data(data):
                if isinstance(event, RequestReceived):
                    headers = dict(event.headers)
                    if headers[":method"] == "POST":
                        self.posts.append(headers[":path"])
                    if headers[":path"] == "/pay":
                        return
                    unanswered.append(event.stream_id)
                    while unanswered and headers[":path"] != "/slow":
                        self._answer(connection, unanswered.pop())
            line.sendall(connection.data_to_send())

    def _answer(self, connection, stream):
        connection.send_headers(stream, [(":status", "200"), ("content-type", "text/html")])
        connection.send_data(stream, self._page.encode(), end_stream=True)
