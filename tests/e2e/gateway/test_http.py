"""Requests that the gateway must turn away, and what it does with headers, queries and compressed bodies."""

import gzip
import json
import socket
import zlib
from contextlib import closing
from dataclasses import replace
from urllib.parse import parse_qsl, quote, urlsplit

import pytest

from .dialects import ANTHROPIC, CHAT, GEMINI, Request, User
from .mock import HANG_SECONDS
from .values import EMAIL, SSN, shape, traces

MAX_BYTES = 64 << 20
LETTER = CHAT.request(User(f"Write to {EMAIL}"))


@pytest.fixture
def gateway(serve):
    return serve("--rules-only")


@pytest.fixture
def turns_away(gateway, upstream):
    """Gives the status and the message, and checks that the request left no trace."""

    def send(request):
        response = gateway.send(request)
        assert upstream.connections == 0
        assert response.headers["x-should-retry"] == "false"
        assert not traces(response.body)
        return response.status, response.error

    return send


def having(request, headers):
    return replace(request, headers=request.headers | headers)


def packed(encoding, body):
    return replace(having(LETTER, {"Content-Encoding": encoding}), body=body)


def zstd(data):
    """A frame of one block that is stored as it is."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def first_line(gateway, sent):
    with socket.create_connection(("127.0.0.1", gateway.port), HANG_SECONDS) as connection:
        connection.sendall(sent)
        with connection.makefile("rb") as answer:
            return answer.readline()


PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstd}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        LETTER.data[:-1],
        LETTER.data + b"}",
        LETTER.data.replace(b"Write", b"\xe9crire"),
        LETTER.data.replace(b'"role"', b'"content": "hello", "role"'),
    ],
    ids=["empty", "cut short", "rubbish after", "not UTF-8", "a key twice"],
)
def test_malformed_body_is_a_400(turns_away, body):
    assert turns_away(replace(LETTER, body=body))[0] == 400


def test_body_that_is_too_deep_is_refused(turns_away):
    assert turns_away(replace(LETTER, body=b'{"messages":' + b"[" * 300 + b"]" * 300 + b"}"))[0] == 413


@pytest.mark.parametrize("encoding", PACKERS)
def test_compressed_body_is_masked_and_sent_plain(gateway, upstream, encoding):
    gateway.ok(packed(encoding, PACKERS[encoding](LETTER.data)))
    assert shape(upstream.last.text("Write")) == "Write to [EMAIL]"
    assert "Content-Encoding" not in upstream.last.headers


@pytest.mark.parametrize("encoding", PACKERS)
def test_damaged_compressed_body_is_a_400(turns_away, encoding):
    whole = PACKERS[encoding](LETTER.data)
    for body in (whole[:-1], whole + b"rubbish", LETTER.data):
        status, message = turns_away(packed(encoding, body))
        assert (status, "compressed" in message) == (400, True)


def test_unknown_encoding_is_a_415(turns_away):
    assert turns_away(packed("br", LETTER.data))[0] == 415
    assert turns_away(packed("gzip, gzip", gzip.compress(gzip.compress(LETTER.data))))[0] == 415


def test_body_past_the_limit_is_a_413_however_it_comes(gateway, turns_away, upstream):
    too_much = b" " * MAX_BYTES + b"{}"
    for request in (replace(LETTER, body=too_much), packed("gzip", gzip.compress(too_much, 1))):
        status, message = turns_away(request)
        assert (status, "64 MiB" in message) == (413, True)
    with closing(gateway.connect()) as connection:
        connection.request("POST", LETTER.path, iter([too_much]))
        assert connection.getresponse().status == 413
    assert upstream.connections == 0


def test_length_past_the_limit_is_refused_before_the_body_is_sent(gateway):
    head = f"POST {LETTER.path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_BYTES + 1}\r\n\r\n"
    assert first_line(gateway, head.encode()).startswith(b"HTTP/1.1 413 ")


def test_large_body_in_chunks_goes_on_without_expect(gateway, upstream):
    request = CHAT.request(User("a few plain words\n\n" * 60_000))
    with closing(gateway.connect()) as connection:
        connection.request("POST", request.path, iter([request.data]), {"Expect": "100-continue"})
        assert connection.getresponse().status == 200
    assert upstream.last.json["messages"][-1] == request.body["messages"][-1]
    assert "Expect" not in upstream.last.headers
    assert upstream.last.headers["Content-Type"] == "application/json"


@pytest.mark.parametrize(
    ("method", "path", "words"),
    [
        ("POST", "/v1/files", "not relayed"),
        ("POST", f"/v1/{EMAIL}?to={EMAIL}", "not relayed"),
        ("PUT", "/v1/chat/completions", "not relayed"),
        ("POST", "/chat/completions", "add /v1"),
        ("POST", "/v1/v1/messages", "take /v1 off"),
    ],
)
def test_unknown_route_is_a_404(turns_away, method, path, words):
    status, message = turns_away(replace(LETTER, method=method, path=path))
    assert (status, words in message) == (404, True)


@pytest.mark.parametrize(("end", "status"), [("/..", 404), ("/%2e%2E", 404), ("?limit=1#b", 400)])
def test_url_that_could_be_read_in_two_ways_is_refused(turns_away, end, status):
    assert turns_away(Request(f"/v1/models{end}", b"", method="GET"))[0] == status


def test_error_before_a_route_has_the_shape_of_the_clients_provider(gateway):
    assert gateway.send(replace(ANTHROPIC.request(), path="/v1/files")).json["type"] == "error"
    assert gateway.send(replace(GEMINI.request(), path="/v1/files")).json["error"]["code"] == 404


def test_what_agents_try_by_themselves_is_answered_and_is_no_failure(gateway, upstream, turns_away):
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade"}
    assert turns_away(Request("/v1/responses", b"", upgrade, "GET"))[0] == 426
    assert gateway.ok(Request("/api/hello", b"", method="HEAD")).body == b""
    assert upstream.connections == 0
    assert "gateway.\nscrim: sent 0 requests and masked nothing\n" in gateway.stop()


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "site.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_web_page_cannot_use_it(turns_away, header):
    assert turns_away(having(LETTER, header))[0] == 403
    assert turns_away(Request("/v1/models", b"", header, "GET"))[0] == 403


def test_localhost_and_its_own_origin_are_taken(gateway):
    gateway.ok(having(LETTER, {"Host": f"localhost:{gateway.port}"}))
    gateway.ok(having(LETTER, {"Origin": gateway.url, "Sec-Fetch-Site": "same-origin"}))


def test_refusal_by_the_gate_opens_no_connection(turns_away, dialect):
    assert turns_away(dialect.request(User(f"My SSN is {SSN}")))[0] == dialect.refusal_status


def test_headers_are_kept_masked_or_dropped(gateway, upstream):
    kept = {"Authorization": "Bearer sk-proj-" + "Ab3x" * 12, "anthropic-beta": "a,b", "X-Empty": "", "X-Name": "plain"}
    dropped = {"Cookie": "a=1", "X-Forwarded-For": "192.0.2.7", "Connection": "X-Hop", "X-Hop": "1", "Referer": "a"}
    masked = {"X-Owner": f"mail {EMAIL}", "x-codex-turn-metadata": json.dumps({EMAIL: {"n": 1}})}
    gateway.ok(having(LETTER, kept | dropped | masked | {"Accept-Encoding": "gzip"}))
    sent = upstream.last.headers
    assert {name: sent[name] for name in kept} == kept
    assert [name for name in dropped if name in sent] == []
    assert [shape(sent[name]) for name in masked] == ["mail [EMAIL]", '{"[EMAIL]": {"n": 1}}']
    assert sent.get_all("Accept-Encoding") == ["identity"]
    assert sent.get_all("Host") == [urlsplit(upstream.url).netloc]


def test_query_is_masked_but_for_the_providers_own_fields(gateway, upstream):
    key = "AIza" + "Ab3x9" * 7
    gateway.ok(Request(f"/v1beta/models?key={key}&to=a%26b+{quote(EMAIL)}&{EMAIL}&n=", b"", method="GET"))
    fields = parse_qsl(urlsplit(upstream.last.path).query, keep_blank_values=True)
    assert [(shape(name), shape(value)) for name, value in fields] == [
        ("key", key),
        ("to", "a&b [EMAIL]"),
        ("[EMAIL]", ""),
        ("n", ""),
    ]


def test_header_or_query_that_is_not_utf8_is_a_400(turns_away):
    for request in (having(LETTER, {"X-Owner": "Ren\xe9e"}), replace(LETTER, path=f"{LETTER.path}?to=Ren%E9e")):
        status, message = turns_away(request)
        assert (status, "UTF-8" in message) == (400, True)


def test_body_on_a_route_without_one_stays_behind(gateway, upstream):
    gateway.ok(replace(LETTER, method="GET", path="/v1/models"))
    assert (upstream.last.method, upstream.last.body) == ("GET", b"")


def test_upload_that_is_given_up_sends_nothing(gateway, upstream):
    with closing(gateway.connect()) as connection:
        connection.request("POST", LETTER.path, LETTER.data, {"Content-Length": str(len(LETTER.data) + 1)})
    gateway.ok(LETTER)
    assert len(upstream.requests) == 1
