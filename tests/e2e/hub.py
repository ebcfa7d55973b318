"""A stand-in for Hugging Face on loopback: its two listings, and files with ranges."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "0123456789abcdef0123456789abcdef01234567"


def git_id(contents):
    return hashlib.sha1(b"blob %d\0%s" % (len(contents), contents)).hexdigest()


def listed(name, contents):
    """As on the hub, the id of a large file is that of its pointer."""
    entry = {"type": "file", "path": name, "size": len(contents), "oid": git_id(contents)}
    if name.endswith(".json"):
        return entry
    return entry | {"oid": git_id(b"pointer"), "lfs": {"oid": hashlib.sha256(contents).hexdigest()}}


@dataclass
class Seen:
    path: str
    range: str | None
    authorization: str | None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(OSError):  # the client may hang up at any point
            super().handle()

    def reply(self, status, body=b"", cut=None, **headers):
        """With `cut`, the connection ends after that many bytes of the body."""
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:cut])
        self.close_connection = cut is not None

    def send_file(self, contents, cut=None):
        start = int(re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", "bytes=0-"))[1])
        if start == 0:
            return self.reply(200, contents, cut)
        self.reply(
            206, contents[start:], cut, **{"Content-Range": f"bytes {start}-{len(contents) - 1}/{len(contents)}"}
        )

    def do_CONNECT(self):
        self.server.seen.append(Seen(self.path, None, self.headers["Authorization"]))
        self.reply(403)

    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.seen.append(Seen(path, self.headers["Range"], self.headers["Authorization"]))
        name = path.rsplit("/", 1)[1]
        if name in hub.faults:
            hub.faults[name](self)
        elif path.startswith(f"/api/models/{hub.repository}/revision/"):
            self.reply(200, json.dumps({"sha": hub.commit}).encode())
        elif path == f"/api/models/{hub.repository}/tree/{hub.commit}":
            self.reply(200, json.dumps([listed(*file) for file in hub.files.items()]).encode())
        elif path == f"/{hub.repository}/resolve/{hub.commit}/{name}" and name in hub.files:
            self.send_file(hub.files[name])
        else:
            self.reply(404, b"not found")


class Hub(ThreadingHTTPServer):
    """Serves `files` as one commit of one repository. `faults` maps a path's last word to what answers it instead."""

    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.repository, self.commit = "someone/tracer", COMMIT
        self.files, self.faults, self.seen = {}, {}, []

    def downloads(self, name=""):
        return [seen for seen in self.seen if "/resolve/" in seen.path and seen.path.endswith(name)]


@contextmanager
def running_hub(tls=None):
    with Hub(tls) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
