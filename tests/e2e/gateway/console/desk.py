"""The console's routes, called as its page calls them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPResponse
from typing import Any

from ..dialects import Request
from ..serving import Client, Response
from ..values import EMAIL

ASKS = "[actions]\nprivate_email = ask\n"

# Before the span, UTF-8, UTF-16 and code points all count differently.
OPENING = "👩‍👩‍👧 請寫信給 "
PROMPT = f"{OPENING}{EMAIL} about Project Heron 🎉 today"


def span(text: str, part: str, index: int = 0) -> dict[str, int]:
    start = text.encode().index(part.encode())
    return {"text": index, "start": start, "end": start + len(part.encode())}


class Desk:
    def __init__(self, gateway: Client, token: str):
        self.gateway = gateway
        self.headers = {"X-Scrim-Token": token}
        self.news: HTTPResponse | None = None

    def send(self, name: str, **body: Any) -> Response:
        method = "GET" if name in ("policy", "words") else "POST"
        return self.gateway.send(
            Request(f"/console/api/{name}", body if method == "POST" else b"", self.headers, method)
        )

    def call(self, name: str, **body: Any) -> Any:
        response = self.send(name, **body)
        assert response.status == 200, response.body
        return response.json

    @contextmanager
    def attending(self) -> Iterator["Desk"]:
        with self.gateway.open(Request("/console/api/news", b"", self.headers, "GET")) as self.news:
            assert self.news.status == 200
            yield self

    def hear(self) -> Iterator[Any]:
        """Lines of news, until there are none for a heartbeat's time."""
        assert self.news
        while line := self.news.readline().strip():
            yield json.loads(line)

    def waiting(self, count: int = 1) -> list[int]:
        """The ids of the waiting requests, once there are that many."""
        return next(news["waiting"] for news in self.hear() if len(news["waiting"]) == count)

    def answer(self, question: int, choice: str = "send", spans: Any = (), **more: Any) -> None:
        self.call("answer", id=question, choice=choice, spans=spans, **more)
