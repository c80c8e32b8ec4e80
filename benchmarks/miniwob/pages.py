"""Serves the pages of the installed `miniwob` wheel, seeded, and collects their own scores."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

# All that is added to a page: its seed, and a report of the reward that it computes itself.
_HOOK = b"""
<script>
  const seed = core.QueryString.seed, start = core.startEpisodeReal, end = core.endEpisode;
  core.startEpisodeReal = () => { Math.seedrandom(seed); start(); };
  core.endEpisode = (...outcome) => {
    end(...outcome);
    const report = new XMLHttpRequest();
    report.open("POST", location.href, false);
    report.send(JSON.stringify(WOB_RAW_REWARD_GLOBAL));
  };
</script>
"""


def _folder() -> Path:
    # Only located: importing it would need Selenium and Gymnasium.
    spec = find_spec("miniwob")
    if spec is None or spec.origin is None:
        raise SystemExit("MiniWoB++ is not installed: pip install --no-deps miniwob")
    return Path(spec.origin).with_name("html")


class Pages(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(_folder())))
        self.rewards: dict[str, float] = {}
        self.reported = threading.Condition()

    def url(self, task: str, seed: int) -> str:
        return f"http://127.0.0.1:{self.server_port}{_path(task, seed)}"

    def reward(self, task: str, seed: int) -> float | None:
        """Of the page's first episode, or None if that never ended."""
        with self.reported:
            self.reported.wait_for(lambda: _path(task, seed) in self.rewards, timeout=1)
            return self.rewards.pop(_path(task, seed), None)


def _path(task: str, seed: int) -> str:
    return f"/miniwob/{task}.html?seed={seed}"


class _Handler(SimpleHTTPRequestHandler):
    server: Pages

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if not (urlsplit(self.path).path.endswith(".html") and file.is_file()):
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(file.read_bytes() + _HOOK)

    def do_POST(self) -> None:
        reward = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.reported:
            self.server.rewards.setdefault(self.path, reward)
            self.server.reported.notify_all()
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[Pages]:
    with Pages() as pages:
        threading.Thread(target=pages.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield pages
        finally:
            pages.shutdown()
