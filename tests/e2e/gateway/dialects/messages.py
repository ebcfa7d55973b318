"""Anthropic Messages."""

from collections.abc import Iterator
from typing import Any

from .base import (
    API_KEY,
    MODEL,
    Assistant,
    Call,
    Dialect,
    Part,
    Request,
    Result,
    Turn,
    by_speaker,
    event,
    events,
    numbered,
)


def _block(call_id: str, turn: Turn) -> Any:
    if isinstance(turn, Call):
        return {"type": "tool_use", "id": call_id, "name": turn.name, "input": turn.input}
    if isinstance(turn, Result):
        return {"type": "tool_result", "tool_use_id": call_id, "content": turn.text}
    return {"type": "text", "text": turn.text}


def typed(name: str, **fields: Any) -> bytes:
    return event({"type": name} | fields, name)


def _block_events(index: int, call_id: str, part: Part) -> Iterator[bytes]:
    if isinstance(part, Call):
        empty, kind, key = _block(call_id, Call(part.name, {})), "input_json_delta", "partial_json"
    else:
        empty, kind, key = _block(call_id, Assistant()), "text_delta", "text"
    yield typed("content_block_start", index=index, content_block=empty)
    for piece in part.pieces:
        yield typed("content_block_delta", index=index, delta={"type": kind, key: piece})
    yield typed("content_block_stop", index=index)


class Messages(Dialect):
    name = "anthropic"
    refusal_status = 403

    def request(self, *turns: Turn, system: str | None = None, stream: bool = False) -> Request:
        messages = [
            {"role": "assistant" if is_model else "user", "content": [_block(*pair) for pair in run]}
            for is_model, run in by_speaker(turns)
        ]
        body = {"model": MODEL, "max_tokens": 4096, "messages": messages, "stream": stream}
        headers = {"x-api-key": API_KEY, "anthropic-version": "2023-06-01"}
        return Request("/v1/messages", body | ({"system": system} if system else {}), headers)

    def document(self, *parts: Part) -> Any:
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": MODEL}
        usage = {"input_tokens": 9, "output_tokens": 3}
        content = [_block(*pair) for pair in numbered(parts)]
        return head | {"content": content, "usage": usage} | self._stop(parts)

    def _stop(self, parts: tuple[Part, ...]) -> Any:
        reason = "tool_use" if any(isinstance(part, Call) for part in parts) else "end_turn"
        return {"stop_reason": reason, "stop_sequence": None}

    def events(self, *parts: Part) -> Iterator[bytes]:
        yield typed("message_start", message=self.document() | {"stop_reason": None})
        yield typed("ping")
        for index, ((call_id, _), part) in enumerate(zip(numbered(parts), parts, strict=True)):
            yield from _block_events(index, call_id, part)
        yield typed("message_delta", delta=self._stop(parts), usage={"output_tokens": 3})
        yield typed("message_stop")

    def read_document(self, document: Any) -> list[Part]:
        return [
            Call(block["name"], block["input"]) if block["type"] == "tool_use" else Assistant(block["text"])
            for block in document["content"]
        ]

    def read_events(self, stream: bytes) -> list[Part]:
        all_events = events(stream)
        assert all_events[-1]["type"] == "message_stop"
        parts: list[Part] = []
        for index in sorted({data["index"] for data in all_events if "index" in data}):
            start, *deltas, stop = (data for data in all_events if data.get("index") == index)
            assert stop["type"] == "content_block_stop"
            block = start["content_block"]
            if block["type"] == "tool_use":
                parts.append(Call(block["name"], *(data["delta"]["partial_json"] for data in deltas)))
            else:
                parts.append(Assistant(block["text"], *(data["delta"]["text"] for data in deltas)))
        return parts
