"""What becomes of an upstream's answers and faults, and of a client that hangs up or reads slowly."""

import gzip
import json
import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import IncompleteRead
from itertools import islice

import pytest

from .conftest import LOCAL_MODEL
from .dialects import API_KEY, CHAT, GEMINI, Assistant, Call, Request, User, says, streamed
from .mock import HANG_SECONDS, Drop, Reply, Upstream, wait_for
from .values import EMAIL

LETTER = User(f"Write to {EMAIL}")
MODELS = Request("/v1/models", b"", method="GET")
EMAIL_STAYS_LOCAL = "[actions]\nemail = local\n"


@pytest.fixture
def gateway(serve):
    return serve("--rules-only")


@pytest.fixture
def closed_port():
    """The root of a server that is down."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def dropped_after(chunks):
    yield from chunks
    raise Drop


@pytest.mark.parametrize("status", [400, 429, 529])
def test_error_is_relayed_as_it_is(gateway, upstream, dialect, stream, status):
    headers = {"Content-Type": "text/plain", "retry-after": "7", "x-should-retry": "true", "x-note": ""}
    upstream.answer = lambda request: Reply(f"No {request.after('Write to ')}".encode(), status, headers)
    response = gateway.send(dialect.request(LETTER, stream=stream))
    assert (response.status, response.body.decode()) == (status, f"No {upstream.last.after('Write to ')}")
    assert {name: response.headers[name] for name in headers} == headers


@pytest.mark.parametrize("status", [200, 500])
def test_compressed_reply_gets_headers_that_fit_its_bytes(gateway, upstream, status):
    body = json.dumps(CHAT.document(Assistant("Done."))).encode()
    upstream.answer = lambda request: Reply(gzip.compress(body), status, {"Content-Encoding": "gzip"})
    response = gateway.send(CHAT.request(LETTER))
    assert (response.status, response.body, response.is_complete) == (status, body, True)
    assert "Content-Encoding" not in response.headers


def test_redirect_is_neither_followed_nor_passed_on(gateway, upstream, local):
    upstream.answer = lambda request: Reply(b"moved", 307, {"Location": local.url + request.path})
    response = gateway.send(CHAT.request(LETTER))
    assert (response.status, "redirect" in response.error) == (502, True)
    assert "Location" not in response.headers
    assert local.connections == 0


def test_upstream_that_is_down_is_a_502_and_no_key_is_logged(serve, closed_port):
    gateway = serve("--rules-only", root=closed_port)
    response = gateway.send(replace(MODELS, path=f"/v1beta/models?key={API_KEY}"))
    assert (response.status, response.error.startswith("Scrim: the upstream did not answer")) == (502, True)
    output = gateway.stop()
    assert "did not answer" in output
    assert API_KEY not in output


def test_reply_that_is_dropped_before_any_of_it_went_out_is_a_502(gateway, upstream):
    upstream.answer = lambda request: Reply(dropped_after([b'{"choices": ']))
    response = gateway.send(CHAT.request(LETTER))
    assert (response.status, "broke off" in response.error) == (502, True)


@pytest.mark.parametrize("ending", [dropped_after, iter], ids=["dropped", "ended early"])
def test_stream_that_is_cut_short_ends_as_an_error(gateway, upstream, dialect, ending):
    upstream.answer = lambda request: streamed(ending(islice(dialect.events(Assistant(*"abcdefgh")), 5)))
    response = gateway.send(dialect.request(LETTER, stream=True))
    assert response.status == 200
    assert response.error.startswith("Scrim: ")
    assert response.is_complete == (dialect is not GEMINI)


def test_stream_that_is_dropped_before_its_first_event_gets_no_clean_end(gateway, upstream, dialect):
    head_arrived = threading.Event()

    def nothing():
        wait_for(head_arrived)
        yield from dropped_after([])

    upstream.answer = lambda request: streamed(nothing())
    with gateway.open(dialect.request(LETTER, stream=True)) as response:
        head_arrived.set()
        with pytest.raises(IncompleteRead):
            response.read()


def test_dropped_reply_that_has_no_error_event_gets_no_clean_end(gateway, upstream):
    upstream.answer = lambda request: Reply(dropped_after([b'{"data": ']))
    response = gateway.send(MODELS)
    assert (response.body, response.is_complete) == (b'{"data": ', False)


def test_reply_that_cannot_be_restored_is_not_retried(gateway, upstream, dialect):
    lost = Call("write", {"text": "[EMAIL_K7M2Q9XA4T]"})
    for answer in (lambda request: Reply(b"<html>"), says(lambda request: lost)):
        upstream.answer = answer
        response = gateway.send(dialect.request(LETTER))
        assert (response.status, response.headers["x-should-retry"]) == (dialect.refusal_status, "false")


def test_head_and_each_event_are_relayed_before_the_next_is_sent(gateway, upstream):
    events = list(CHAT.events(Assistant("Hello ", "there.")))
    arrived = threading.Semaphore(0)
    upstream.answer = lambda request: streamed(event for event in events if arrived.acquire(timeout=HANG_SECONDS))
    with gateway.open(CHAT.request(LETTER, stream=True)) as response:
        for event in events:
            arrived.release()
            assert response.read(len(event)) == event


@pytest.mark.parametrize("n_events", [None, 0, 2], ids=["before the head", "after the head", "in the stream"])
@pytest.mark.parametrize("who", ["client", "gateway"])
def test_call_is_cancelled_when_its_client_or_the_gateway_goes(gateway, upstream, who, n_events):
    outcomes = queue.Queue()

    def stall(request):
        yield from islice(CHAT.events(Assistant("Hello ")), n_events or 0)
        outcomes.put("stalled")
        outcomes.put(request.hangs_up())
        raise Drop

    upstream.answer = lambda request: streamed(list(stall(request)) if n_events is None else stall(request))
    request = CHAT.request(LETTER, stream=True)
    with closing(gateway.connect()) as connection:
        connection.request("POST", request.path, request.data)
        assert outcomes.get(timeout=HANG_SECONDS) == "stalled"
        if who == "gateway":
            gateway.stop()
    assert outcomes.get(timeout=HANG_SECONDS * 2) is True
    assert "failed" not in gateway.stop()


def test_request_whose_client_left_during_the_scan_is_not_sent(serve, upstream):
    gateway = serve()
    request = CHAT.request(User("\n\n".join(f"Line {n} of a long and dull report." for n in range(5_000))))
    with closing(gateway.connect()) as connection:
        connection.request("POST", request.path, request.data)
        connection.sock.shutdown(socket.SHUT_WR)
        assert connection.sock.recv(1) == b""
    assert upstream.connections == 0


def test_client_that_does_not_read_holds_upstream_back(gateway, upstream):
    chunk, n_chunks = b"x" * (1 << 20), 48
    is_held = queue.Queue()

    def flood(request):
        request.connection.settimeout(0.3)
        try:
            for _ in range(n_chunks):
                request.connection.sendall(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            is_held.put(False)
        except TimeoutError:
            is_held.put(True)
        yield from dropped_after([])

    upstream.answer = lambda request: Reply(flood(request))
    with gateway.open(MODELS):
        assert is_held.get(timeout=HANG_SECONDS)


def test_connections_are_reused_on_both_sides(gateway, upstream):
    with closing(gateway.connect()) as connection:
        for stream in (False, True, False):
            request = CHAT.request(LETTER, stream=stream)
            connection.request("POST", request.path, request.data)
            response = connection.getresponse()
            assert CHAT.read(response.read()) == [Assistant("Done.")]
            assert not response.will_close
    assert upstream.connections == 1


def test_many_calls_are_in_flight_at_once(gateway, upstream):
    n_clients = 100
    all_there = threading.Event()

    def speech(request):
        if len(upstream.requests) == n_clients:
            all_there.set()
        wait_for(all_there)
        return request.after("Write to ")

    upstream.answer = says(speech)
    addresses = [f"u{n}.{EMAIL}" for n in range(n_clients)]
    with ThreadPoolExecutor(n_clients) as clients:
        replies = clients.map(lambda address: gateway.ask(CHAT, User(f"Write to {address}"), stream=True), addresses)
        assert list(replies) == [[Assistant(address)] for address in addresses]


def test_proxy_is_used_only_for_an_upstream_on_another_machine(serve, upstream, local):
    with Upstream(says("From the proxy.")) as proxy:
        env = {"http_proxy": proxy.url, "ALL_PROXY": proxy.url}
        gateway = serve("--rules-only", config=EMAIL_STAYS_LOCAL, local=local.url, env=env)
        assert gateway.ask(CHAT, User("Hello")) == [Assistant("Done.")]
        assert gateway.ask(CHAT, LETTER) == [Assistant("Done at home.")]
        assert proxy.connections == 0
        gateway = serve("--rules-only", config="", root="http://provider.invalid/base", env=env)
        assert gateway.ask(CHAT, User("Hello")) == [Assistant("From the proxy.")]
        assert proxy.last.path == "http://provider.invalid/base/v1/chat/completions"


def test_certificate_is_checked_against_the_users_authorities(serve, tls):
    context, certificate = tls
    mock = Upstream(says("Done."))
    mock.socket = context.wrap_socket(mock.socket, server_side=True)
    with mock:
        root = mock.url.replace("http:", "https:")
        response = serve("--rules-only", root=root).send(MODELS)
        assert (response.status, "certificate" in response.error, mock.requests) == (502, True, [])
        for variable in ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"):
            serve("--rules-only", root=root, env={variable: str(certificate)}).ok(MODELS)


def test_local_model_gets_its_own_name_and_no_key_in_the_url(serve, upstream, local):
    gateway = serve("--rules-only", config=EMAIL_STAYS_LOCAL, local=local.url)
    request = GEMINI.request(LETTER, stream=True)
    gateway.ok(replace(request, path=f"{request.path}&key={API_KEY}", headers={"X-Own-Key": API_KEY}))
    assert local.last.path.endswith(f"/models/{LOCAL_MODEL}:streamGenerateContent?alt=sse")
    assert local.last.text("Write") == LETTER.text
    assert API_KEY.encode() not in local.last.raw
    assert upstream.connections == 0


def test_local_model_that_is_down_fails_the_request(serve, upstream, closed_port):
    response = serve("--rules-only", config=EMAIL_STAYS_LOCAL, local=closed_port).send(CHAT.request(LETTER))
    assert (response.status, "the local model did not answer" in response.error) == (502, True)
    assert upstream.connections == 0
