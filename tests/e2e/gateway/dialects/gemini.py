"""Gemini. A call arrives whole, and a tool's result is an object."""

from collections.abc import Iterator
from typing import Any

from ..mock import Received
from .base import API_KEY, MODEL, Assistant, Call, Dialect, Part, Request, Result, Turn, by_speaker, event, events


def _part(turn: Turn) -> Any:
    if isinstance(turn, Call):
        return {"functionCall": {"name": turn.name, "args": turn.input}}
    if isinstance(turn, Result):
        return {"functionResponse": {"name": "tool", "response": {"output": turn.text}}}
    return {"text": turn.text}


def _response(parts: list[Any], is_last: bool) -> Any:
    candidate = {"content": {"role": "model", "parts": parts}, "index": 0}
    return {"candidates": [candidate | ({"finishReason": "STOP"} if is_last else {})], "modelVersion": MODEL}


class Gemini(Dialect):
    name = "gemini"
    history_key = "contents"

    def request(self, *turns: Turn, system: str | None = None, stream: bool = False) -> Request:
        contents = [
            {"role": "model" if is_model else "user", "parts": [_part(turn) for _, turn in run]}
            for is_model, run in by_speaker(turns)
        ]
        instruction = {"systemInstruction": {"parts": [{"text": system}]}} if system else {}
        verb = "streamGenerateContent?alt=sse" if stream else "generateContent"
        return Request(
            f"/v1beta/models/{MODEL}:{verb}", {"contents": contents} | instruction, {"x-goog-api-key": API_KEY}
        )

    def is_stream(self, request: Received) -> bool:
        return ":streamGenerateContent" in request.path

    def document(self, *parts: Part) -> Any:
        usage = {"promptTokenCount": 9, "candidatesTokenCount": 3, "totalTokenCount": 12}
        return _response([_part(part) for part in parts], is_last=True) | {"usageMetadata": usage}

    def events(self, *parts: Part) -> Iterator[bytes]:
        steps: list[Part] = []
        for part in parts:
            steps += [part] if isinstance(part, Call) else map(Assistant, part.pieces)
        for index, step in enumerate(steps, 1):
            yield event(_response([_part(step)], is_last=index == len(steps)))

    def read_document(self, document: Any) -> list[Part]:
        parts: list[Part] = []
        for part in document["candidates"][0]["content"]["parts"]:
            if "functionCall" in part:
                parts.append(Call(part["functionCall"]["name"], part["functionCall"]["args"]))
            elif parts and isinstance(parts[-1], Assistant):
                parts[-1] = Assistant(*parts[-1].pieces, part["text"])
            elif part["text"]:
                parts.append(Assistant(part["text"]))
        return parts

    def read_events(self, stream: bytes) -> list[Part]:
        candidates = [data["candidates"][0] for data in events(stream)]
        assert [candidate for candidate in candidates if "finishReason" in candidate] == candidates[-1:]
        parts = [part for candidate in candidates for part in candidate["content"]["parts"]]
        return self.read_document(_response(parts, is_last=True))
