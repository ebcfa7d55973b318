"""Plays the model for the project's job. It knows only what a request shows it, and escapes for what it writes."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from ..dialects import RESPONSES, Assistant, Call, Part, event, says, streamed
from ..mock import Received, Reply, strings
from .project import FILE, PROMPT, after, before

_reply_numbers = count(2)


def tokens(text: str) -> list[str]:
    """Short enough to cut every placeholder."""
    return re.findall(r".{1,5}", text, re.DOTALL)


def call(name: str, **arguments: object) -> Call:
    return Call(name, *tokens(json.dumps(arguments)))


@dataclass
class CustomCall:
    """A call in the Responses dialect whose input is plain text."""

    name: str
    text: str

    def events(self) -> Iterator[bytes]:
        item = {"type": "custom_tool_call", "id": "item_0", "call_id": "call_1", "name": self.name, "input": self.text}
        place = {"item_id": item["id"], "output_index": 0}
        steps = [
            ("created", {"response": RESPONSES.document() | {"status": "in_progress"}}),
            ("output_item.added", {"output_index": 0, "item": item | {"input": ""}}),
            *(("custom_tool_call_input.delta", place | {"delta": token}) for token in tokens(self.text)),
            ("custom_tool_call_input.done", place | {"input": self.text}),
            ("output_item.done", {"output_index": 0, "item": item}),
            ("completed", {"response": RESPONSES.document() | {"output": [item]}}),
        ]
        for number, (step, data) in enumerate(steps):
            yield event({"type": f"response.{step}", "sequence_number": number} | data, f"response.{step}")


def reply(request: Received, speech: Part | CustomCall) -> Reply:
    """With ids that no other reply has, as agents match results to calls by them."""
    answer = streamed(speech.events()) if isinstance(speech, CustomCall) else says(lambda _: speech)(request)
    number = next(_reply_numbers)

    def renumbered(data: bytes) -> bytes:
        return re.sub(rb'"(call|item|msg|resp)_[01]"', rb'"\1_%d"' % number, data)

    answer.body = renumbered(answer.body) if isinstance(answer.body, bytes) else map(renumbered, answer.body)
    return answer


def texts(request: Received) -> Iterator[str]:
    """Every string, and those within a string that is JSON."""
    for text in strings(request.json):
        yield text
        if text.startswith('{"'):
            yield from strings(json.loads(text))


def find(request: Received, pattern: str) -> str | None:
    """The pattern's group, where it first fits a text without its line numbers."""
    matches = (re.search(pattern, re.sub(r"(?m)^ *\d+\t", "", text)) for text in texts(request))
    return next((match[1] for match in matches if match), None)


class Model:
    """Reads the file, edits it and says so; or obeys "Look at NAME". This one uses the tools of sdk_agent.py."""

    def read(self, request: Received, name: str) -> Part | CustomCall:
        return call("read_file", path=name)

    def edit(self, request: Received, entries: str) -> Part | CustomCall:
        return call("replace_in_file", path=FILE, old=before(entries), new=after(entries))

    def __call__(self, request: Received) -> Reply:
        if not request.body:
            return Reply(status=404)
        if b"[backup]" in request.body:
            return reply(request, Assistant("Done."))
        if PROMPT.encode() not in request.body:
            return reply(request, self.read(request, find(request, r"^Look at (\S+)$") or FILE))
        entries = find(request, r"\[main\]\n((?:.+\n){3})port = 80")
        return reply(request, self.edit(request, entries) if entries else self.read(request, FILE))


class ClaudeModel(Model):
    def path(self, request: Received, name: str) -> str:
        return f"{find(request, r'working directory: (.+)')}/{name}"

    def read(self, request: Received, name: str) -> Part:
        return call("Read", file_path=self.path(request, name))

    def edit(self, request: Received, entries: str) -> Part:
        return call("Edit", file_path=self.path(request, FILE), old_string=before(entries), new_string=after(entries))


def patch(entries: str) -> str:
    kept = before(entries)
    lines = [f" {line}" for line in kept.splitlines()]
    lines += [f"+{line}" for line in after(entries).removeprefix(kept).splitlines()]
    return "\n".join(["*** Begin Patch", f"*** Update File: {FILE}", "@@", *lines, "*** End Patch"])


def cat(request: Received, name: str) -> dict[str, object]:
    return {"cmd": f"cat {name}", "workdir": find(request, r"<cwd>(.+)</cwd>")}


class CodexModel(Model):
    """Each call is JavaScript, and the file comes back as JSON within the result's text."""

    def read(self, request: Received, name: str) -> CustomCall:
        return CustomCall("exec", f"text(await tools.exec_command({json.dumps(cat(request, name))}))")

    def edit(self, request: Received, entries: str) -> CustomCall:
        return CustomCall("exec", f"text(await tools.apply_patch({json.dumps(patch(entries))}))")


class OlderCodexModel(Model):
    def read(self, request: Received, name: str) -> Part:
        return call("exec_command", **cat(request, name))

    def edit(self, request: Received, entries: str) -> CustomCall:
        return CustomCall("apply_patch", patch(entries))


class AiderModel(Model):
    """The file comes with the first request, and the edit is part of the reply's text."""

    def edit(self, request: Received, entries: str) -> Part:
        block = f"<<<<<<< SEARCH\n{before(entries)}=======\n{after(entries)}>>>>>>> REPLACE\n"
        return Assistant(*tokens(f"{FILE}\n```ini\n{block}```\n"))
