"""Serves the order form as a web page, on the port that is its second argument."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import order


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/order.js":
            data = {name: value for name, value in vars(order).items() if name.isupper()}
            self.reply("text/javascript", f"const order = {json.dumps(data)};".encode())
        else:
            page = "help.html" if self.path == "/help" else "form.html"
            self.reply("text/html; charset=utf-8", Path(__file__).with_name(page).read_bytes())

    def do_POST(self):
        order.record(*json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.reply("text/plain", b"")

    def reply(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
