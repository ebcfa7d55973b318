"""OpenAI Responses."""

from collections.abc import Iterator
from typing import Any

from .base import API_KEY, MODEL, Assistant, Call, Dialect, Part, Request, Result, Turn, User, event, events, numbered

USAGE = {"input_tokens": 9, "output_tokens": 3, "total_tokens": 12}


def _output_text(text: str) -> Any:
    return {"type": "output_text", "text": text, "annotations": []}


def _item(call_id: str, turn: Turn) -> Any:
    if isinstance(turn, Call):
        return {"type": "function_call", "call_id": call_id, "name": turn.name, "arguments": turn.text}
    if isinstance(turn, Result):
        return {"type": "function_call_output", "call_id": call_id, "output": turn.text}
    if isinstance(turn, User):
        return {"type": "message", "role": "user", "content": [{"type": "input_text", "text": turn.text}]}
    return {"type": "message", "role": "assistant", "content": [_output_text(turn.text)]}


def _item_events(index: int, item: Any, part: Part) -> Iterator[tuple[str, Any]]:
    place = {"item_id": item["id"], "output_index": index}
    empty: Any = {"arguments": ""} if isinstance(part, Call) else {"content": []}
    yield "output_item.added", {"output_index": index, "item": item | empty | {"status": "in_progress"}}
    if isinstance(part, Call):
        yield from (("function_call_arguments.delta", place | {"delta": piece}) for piece in part.pieces)
        yield "function_call_arguments.done", place | {"arguments": part.text}
    else:
        place["content_index"] = 0
        yield "content_part.added", place | {"part": _output_text("")}
        yield from (("output_text.delta", place | {"delta": piece}) for piece in part.pieces)
        yield "output_text.done", place | {"text": part.text}
        yield "content_part.done", place | {"part": _output_text(part.text)}
    yield "output_item.done", {"output_index": index, "item": item}


def _part(item: Any) -> Part:
    if item["type"] == "function_call":
        return Call(item["name"], item["arguments"])
    return Assistant(*(content["text"] for content in item["content"]))


def _check_copies(part: Part, own_events: list[Any]) -> None:
    """The text is sent as deltas, and then whole in each event that ends something."""
    n_open = sum(not data["type"].endswith(".done") for data in own_events)
    assert "".join(data.get("delta", "") for data in own_events[:n_open]) == part.text
    for data in own_events[n_open:-1]:
        assert data.get("part", data).get("text", data.get("arguments")) == part.text
    assert _part(own_events[-1]["item"]) == part


class Responses(Dialect):
    name = "responses"
    history_key = "input"

    def request(self, *turns: Turn, system: str | None = None, stream: bool = False) -> Request:
        body = {"model": MODEL, "input": [_item(*pair) for pair in numbered(turns)], "stream": stream}
        instructions = {"instructions": system} if system else {}
        return Request("/v1/responses", instructions | body, {"Authorization": f"Bearer {API_KEY}"})

    def document(self, *parts: Part) -> Any:
        output = [{"id": f"item_{i}", "status": "completed"} | _item(*pair) for i, pair in enumerate(numbered(parts))]
        head = {"id": "resp_1", "object": "response", "created_at": 1, "model": MODEL}
        return head | {"status": "completed", "output": output, "usage": USAGE}

    def events(self, *parts: Part) -> Iterator[bytes]:
        document = self.document(*parts)
        steps = [("created", {"response": document | {"status": "in_progress", "output": [], "usage": None}})]
        for index, part in enumerate(parts):
            steps += _item_events(index, document["output"][index], part)
        for number, (step, data) in enumerate([*steps, ("completed", {"response": document})]):
            yield event({"type": f"response.{step}", "sequence_number": number} | data, f"response.{step}")

    def read_document(self, document: Any) -> list[Part]:
        return [_part(item) for item in document["output"]]

    def read_events(self, stream: bytes) -> list[Part]:
        all_events = events(stream)
        assert all_events[-1]["type"] == "response.completed"
        assert [data["sequence_number"] for data in all_events] == list(range(len(all_events)))
        parts = self.read_document(all_events[-1]["response"])
        for index, part in enumerate(parts):
            _check_copies(part, [data for data in all_events if data.get("output_index") == index])
        return parts
