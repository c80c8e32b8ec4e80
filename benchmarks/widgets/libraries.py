"""Serves the component libraries' pages, and collects the models that they save."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

from benchmarks.widgets.build import bundles

SEARCH_SECONDS = 0.4
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Invoices</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/{library}.css">
<style>
  body {{ font-family: sans-serif }}
  main {{ margin: 24px; width: 820px }}
  form {{ display: grid; gap: 16px; grid-template-columns: 100% }}
  form > button {{ justify-self: start }}
</style>
<main><h1>Invoices</h1><div id="screen"></div><p id="status" role="status"></p></main>
<script src="/{library}.js"></script>
"""


class LibraryPages(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(bundles())))
        self.models: dict[str, list[dict[str, Any]]] = {}
        self._visits = count(1)

    def url(self, library: str, screen: str) -> str:
        """A new address each time, so that no visit sees what another saved."""
        return f"http://127.0.0.1:{self.server_port}/{library}/{screen}/{next(self._visits)}"

    def saved(self, url: str) -> list[dict[str, Any]]:
        """The page's model at each time that its form was submitted."""
        return self.models.get(url.rpartition("/")[2], [])


class _Handler(SimpleHTTPRequestHandler):
    server: LibraryPages

    def do_GET(self) -> None:
        match self.path.split("/"):
            case ["", "slow"]:
                time.sleep(SEARCH_SECONDS)
                self._reply("")
            case ["", library, _, _]:
                self._reply(_PAGE.format(library=library))
            case _:
                super().do_GET()

    def do_POST(self) -> None:
        model = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.models.setdefault(self.path.rpartition("/")[2], []).append(model)
        self._reply("")

    def _reply(self, html: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(html.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def library_pages() -> Iterator[LibraryPages]:
    with LibraryPages() as pages:
        threading.Thread(target=pages.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield pages
        finally:
            pages.shutdown()
