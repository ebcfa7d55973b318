"""Images, audio, PDFs, file ids and token ids, which a text model cannot read."""

import re

import pytest

from .dialects import ANTHROPIC, CHAT, GEMINI, MODEL, RESPONSES, Assistant, Call, Request, Result, User
from .mock import strings

DATA = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"
PNG, PDF = (f"data:{media_type};base64,{DATA}" for media_type in ("image/png", "application/pdf"))
UPLOAD = f"https://generativelanguage.googleapis.com/v1beta/files/{DATA}"


def source(media_type):
    return {"type": "base64", "media_type": media_type, "data": DATA}


MEDIA = {
    "chat image": (CHAT, {"type": "image_url", "image_url": {"url": PNG}}),
    "chat audio": (CHAT, {"type": "input_audio", "input_audio": {"data": DATA, "format": "wav"}}),
    "chat PDF": (CHAT, {"type": "file", "file": {"filename": "a.pdf", "file_data": PDF}}),
    "chat file id": (CHAT, {"type": "file", "file": {"file_id": f"file-{DATA}"}}),
    "responses image": (RESPONSES, {"type": "input_image", "image_url": PNG}),
    "responses PDF": (RESPONSES, {"type": "input_file", "filename": "a.pdf", "file_data": PDF}),
    "responses file id": (RESPONSES, {"type": "input_file", "file_id": f"file-{DATA}"}),
    "anthropic image": (ANTHROPIC, {"type": "image", "source": source("image/png")}),
    "anthropic PDF": (ANTHROPIC, {"type": "document", "source": source("application/pdf")}),
    "anthropic file id": (ANTHROPIC, {"type": "document", "source": {"type": "file", "file_id": f"file_{DATA}"}}),
    "gemini image": (GEMINI, {"inlineData": {"mimeType": "image/png", "data": DATA}}),
    "gemini file": (GEMINI, {"fileData": {"mimeType": "audio/wav", "fileUri": UPLOAD}}),
}
each_medium = pytest.mark.parametrize(("dialect", "block"), MEDIA.values(), ids=MEDIA)
TOKEN_IDS = [("/v1/embeddings", {"input": [[9906, 1917]]}), ("/v1/completions", {"prompt": [9906, 1917]})]


def blocks_of(dialect, body):
    return body[dialect.history_key][0]["parts" if dialect is GEMINI else "content"]


def showing(dialect, block, *later):
    request = dialect.request(User("What is this?"), *later)
    if dialect is CHAT:
        request.body["messages"][0]["content"] = [{"type": "text", "text": "What is this?"}]
    blocks_of(dialect, request.body).insert(1, block)
    return request


def start(serve, setting):
    return serve("--rules-only", config=f"[gateway]\nnote = off\nunread = {setting}\n")


def assert_a_note_stands_in_its_place(dialect, received):
    assert DATA.encode() not in received.body
    words, note, *_ = blocks_of(dialect, received.json)
    assert note.keys() == words.keys()
    assert note.get("type") == words.get("type")
    assert "left out" in note["text"]


@each_medium
def test_by_default_it_passes_and_is_counted_once(serve, upstream, dialect, block):
    gateway = serve(config="[gateway]\nnote = off\n")
    for request in (showing(dialect, block), showing(dialect, block, Assistant("Done."), User("Thanks."))):
        gateway.ok(request)
        assert upstream.last.body == request.data
    assert re.search(r"\b1 [^.;\d]*unread", gateway.stop())


@each_medium
def test_ask_leaves_it_out_and_puts_a_note_in_its_place(serve, upstream, dialect, block):
    start(serve, "ask").ok(showing(dialect, block))
    assert_a_note_stands_in_its_place(dialect, upstream.last)


@each_medium
def test_reject_refuses_it_and_leaves_it_out_once_newer_words_come(serve, upstream, dialect, block):
    gateway = start(serve, "reject")
    for _ in range(2):
        response = gateway.send(showing(dialect, block))
        assert response.status == dialect.refusal_status
        assert DATA not in response.error
    assert upstream.connections == 0
    gateway.ok(showing(dialect, block, User("Go on.")))
    gateway.ok(showing(dialect, block, User("Go on."), Assistant("Done."), Call("ls", {}), Result("a.txt")))
    for received in upstream.requests:
        assert_a_note_stands_in_its_place(dialect, received)


def test_a_screenshot_in_a_tools_result_is_left_out_too(serve, upstream):
    request = ANTHROPIC.request(User("Look."), Call("screenshot", {}), Result(""))
    request.body["messages"][2]["content"][0]["content"] = [MEDIA["anthropic image"][1]]
    start(serve, "ask").ok(request)
    assert DATA.encode() not in upstream.last.body
    assert any("left out" in text for text in strings(upstream.last.json))


@pytest.mark.parametrize(("path", "fields"), TOKEN_IDS)
def test_token_ids_pass_by_default_and_are_otherwise_refused(serve, upstream, path, fields):
    request = Request(path, {"model": MODEL} | fields)
    for setting in ("ask", "reject"):
        assert start(serve, setting).send(request).status == 400
    assert upstream.connections == 0
    start(serve, "pass").ok(request)
    assert upstream.last.body == request.data
