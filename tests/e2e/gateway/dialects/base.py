"""A conversation in no dialect, and what each dialect does with one."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from ..mock import Received, Reply

API_KEY = "test-key-1"
MODEL = "cloud-model"


@dataclass
class User:
    text: str


@dataclass(init=False)
class Assistant:
    """In a stream, each piece is an event."""

    text: str

    def __init__(self, *pieces: str):
        self.pieces = pieces
        self.text = "".join(pieces)


@dataclass(init=False)
class Call:
    """A tool call, from its input or from pieces of that input's JSON."""

    name: str
    text: str

    def __init__(self, name: str, *pieces: Any):
        self.name = name
        self.pieces = [piece if isinstance(piece, str) else json.dumps(piece) for piece in pieces]
        self.text = "".join(self.pieces)

    @property
    def input(self) -> Any:
        return json.loads(self.text)


@dataclass
class Result:
    """What the call before it gave."""

    text: str


Part = Assistant | Call
Turn = User | Result | Part


@dataclass
class Request:
    path: str
    body: Any  # bytes go as they are, and anything else as JSON
    headers: dict[str, str] = field(default_factory=dict)
    method: str = "POST"

    @property
    def data(self) -> bytes:
        return self.body if isinstance(self.body, bytes) else json.dumps(self.body).encode()


def event(data: Any, name: str | None = None) -> bytes:
    head = f"event: {name}\n" if name else ""
    return f"{head}data: {json.dumps(data, ensure_ascii=False)}\n\n".encode()


def events(stream: bytes) -> list[Any]:
    """The JSON of each event."""
    return [json.loads(data) for data in re.findall(rb"^data: ?(\{.*?)\r?$", stream, re.MULTILINE)]


def numbered(turns: Iterable[Turn]) -> Iterator[tuple[str, Turn]]:
    """Each turn, with the id of the latest call."""
    n_calls = 0
    for turn in turns:
        n_calls += isinstance(turn, Call)
        yield f"call_{n_calls}", turn


def by_speaker(turns: Iterable[Turn]) -> Iterator[tuple[bool, list[tuple[str, Turn]]]]:
    """Runs of numbered turns, and whether each run is the model's."""
    return ((is_model, list(run)) for is_model, run in groupby(numbered(turns), lambda pair: isinstance(pair[1], Part)))


class Dialect(ABC):
    name: str
    refusal_status = 400
    history_key = "messages"

    @abstractmethod
    def request(self, *turns: Turn, system: str | None = None, stream: bool = False) -> Request: ...

    @abstractmethod
    def document(self, *parts: Part) -> Any:
        """A whole reply."""

    @abstractmethod
    def events(self, *parts: Part) -> Iterator[bytes]:
        """A streamed reply, an event at a time."""

    @abstractmethod
    def read_document(self, document: Any) -> list[Part]: ...

    @abstractmethod
    def read_events(self, stream: bytes) -> list[Part]:
        """Also checks that the stream is in order and ends properly."""

    def is_stream(self, request: Received) -> bool:
        return bool(request.json.get("stream"))

    def reply(self, parts: Sequence[Part], stream: bool) -> Reply:
        if stream:
            return streamed(self.events(*parts))
        return Reply(json.dumps(self.document(*parts), ensure_ascii=False).encode())

    def read(self, body: bytes) -> list[Part]:
        return self.read_document(json.loads(body)) if body.startswith(b"{") else self.read_events(body)


def streamed(chunks: Iterable[bytes]) -> Reply:
    return Reply(chunks, headers={"Content-Type": "text/event-stream"})
