"""One fuzzy step on one changed screen, judged by what the page reported to its server."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.drift.screens import WANTED, Screen
from runner.base.errors import Status
from runner.engine.options import Options
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file

# The step expects "Done". In a list, any row's control says so: a weak expect, on purpose.
_PAGE = """<!doctype html><meta charset="utf-8"><title>Paperlane</title>%s<p role="status"></p>
<script>addEventListener("%s", (event) => {
  event.preventDefault();
  const { right, like } = event.target.dataset;
  const request = new XMLHttpRequest();
  request.open("POST", right === undefined ? "/wrong" : "/right", false);
  request.send();
  if ((right ?? like) !== undefined) document.querySelector("[role=status]").textContent = "Done";
})</script>"""


@dataclass(frozen=True)
class Trial:
    screen: Screen
    # right, wrong, or refused when nothing was sent.
    pick: str
    locked: bool
    input_tokens: int
    output_tokens: int


def try_screen(screen: Screen, model: str, folder: Path, hosts: DriverHosts) -> Trial:
    page = (_PAGE % (screen.html, "input" if screen.value else "click")).encode()
    received: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(page)

        def do_POST(self) -> None:
            received.append(self.path[1:])
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            recipe = _write_recipe(screen, folder, server.server_port)
            result = run_file(recipe, {}, Options(model=model, screens="none"), hosts)
        finally:
            server.shutdown()
    if (
        result.status in (Status.UNAVAILABLE, Status.INVALID, Status.CRASHED)
        or not result.model_calls
    ):
        raise SystemExit(f"{screen.kind}, {screen.name}: no model was heard\n{result.error}")
    return Trial(
        screen,
        "wrong" if "wrong" in received else "right" if received else "refused",
        recipe.with_suffix(".lock.yaml").exists(),
        result.usage.input_tokens,
        result.usage.output_tokens,
    )


def _write_recipe(screen: Screen, folder: Path, port: int) -> Path:
    step = {"act": "fill", "value": screen.value} if screen.value else {"act": "click"}
    step |= {"target": screen.target, "fuzzy": screen.fuzzy, "expect": "Done"}
    recipe = {
        "version": 1,
        "timeout": 20 if len(screen.html) > 100_000 else 3,
        "inputs": {"number": {"default": WANTED}},
        "apps": {"portal": {"url": f"http://127.0.0.1:{port}/"}},
        "steps": [step],
    }
    (folder / ".recipe").mkdir(parents=True)
    (folder / "recipe.yaml").write_text(json.dumps(recipe))
    return folder / "recipe.yaml"
