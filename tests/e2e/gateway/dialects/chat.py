"""OpenAI Chat Completions."""

from collections.abc import Iterator
from typing import Any

from .base import API_KEY, MODEL, Assistant, Call, Dialect, Part, Request, Result, Turn, User, event, events, numbered

HEAD = {"id": "chatcmpl-1", "created": 1, "model": MODEL}
USAGE = {"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 12}


def _call(call_id: str, name: str, arguments: str) -> Any:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _message(call_id: str, turn: Turn) -> Any:
    if isinstance(turn, Call):
        return {"role": "assistant", "content": None, "tool_calls": [_call(call_id, turn.name, turn.text)]}
    if isinstance(turn, Result):
        return {"role": "tool", "tool_call_id": call_id, "content": turn.text}
    return {"role": "user" if isinstance(turn, User) else "assistant", "content": turn.text}


def chunk(delta: Any, finish_reason: str | None = None, index: int = 0) -> bytes:
    choice = {"index": index, "delta": delta, "finish_reason": finish_reason}
    return event(HEAD | {"object": "chat.completion.chunk", "choices": [choice]})


class Chat(Dialect):
    name = "chat"

    def request(self, *turns: Turn, system: str | None = None, stream: bool = False) -> Request:
        messages = [{"role": "system", "content": system}] if system else []
        messages += [_message(*pair) for pair in numbered(turns)]
        body = {"model": MODEL, "messages": messages, "stream": stream}
        return Request("/v1/chat/completions", body, {"Authorization": f"Bearer {API_KEY}"})

    def document(self, *parts: Part) -> Any:
        text = "".join(part.text for part in parts if isinstance(part, Assistant))
        calls = [_call(call_id, part.name, part.text) for call_id, part in numbered(parts) if isinstance(part, Call)]
        message = {"role": "assistant", "content": text or None} | ({"tool_calls": calls} if calls else {})
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
        return HEAD | {"object": "chat.completion", "choices": [choice], "usage": USAGE}

    def events(self, *parts: Part) -> Iterator[bytes]:
        yield chunk({"role": "assistant", "content": ""})
        for part in parts:
            if isinstance(part, Assistant):
                yield from (chunk({"content": piece}) for piece in part.pieces)
        calls = [part for part in parts if isinstance(part, Call)]
        for index, call in enumerate(calls):
            yield chunk({"tool_calls": [{"index": index} | _call(f"call_{index + 1}", call.name, "")]})
            for piece in call.pieces:
                yield chunk({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
        yield chunk({}, "tool_calls" if calls else "stop")
        yield event(HEAD | {"object": "chat.completion.chunk", "choices": [], "usage": USAGE})
        yield b"data: [DONE]\n\n"

    def read_document(self, document: Any) -> list[Part]:
        message = document["choices"][0]["message"]
        functions = [call["function"] for call in message.get("tool_calls", [])]
        texts = [Assistant(message["content"])] if message["content"] else []
        return [*texts, *(Call(function["name"], function["arguments"]) for function in functions)]

    def read_events(self, stream: bytes) -> list[Part]:
        choices = [choice for data in events(stream) for choice in data["choices"]]
        assert [choice for choice in choices if choice.get("finish_reason")] == choices[-1:]
        assert stream.endswith(b"data: [DONE]\n\n")
        calls: dict[int, Any] = {}
        for call in (call for choice in choices for call in choice["delta"].get("tool_calls", [])):
            whole = calls.setdefault(call["index"], _call("", "", ""))
            for key, piece in call["function"].items():
                whole["function"][key] += piece
        text = "".join(choice["delta"].get("content") or "" for choice in choices)
        return self.read_document({"choices": [{"message": {"content": text, "tool_calls": calls.values()}}]})
