"""Who gets into the console, and what its answers allow a browser to do."""

import gzip
import re
import sys
from pathlib import Path

import pytest

from ..dialects import CHAT, Request, User
from ..values import EMAIL, traces
from .desk import Desk

SOURCES = Path(__file__).parents[4] / "src/gateway/console"

# From the tables themselves, so that a new route is tried too.
ROUTES = [
    (method, f"/console/api/{name}")
    for source in sorted(SOURCES.glob("*.c"))
    for method, name in re.findall(r'\{"(\w+)", CONSOLE_API "(\w+)"', source.read_text())
    if name != "session"
]


def get(gateway, path, headers=None):
    return gateway.send(Request(path, b"", headers or {}, "GET"))


def test_every_data_route_needs_the_token_in_its_own_header(gateway, token):
    assert len(ROUTES) >= 13
    near = token[:-1] + ("0" if token[-1] != "0" else "1")
    attempts = [{"X-Scrim-Token": wrong} for wrong in ("", near, token[:-1], token + "0")]
    attempts += [{}, {"Authorization": f"Bearer {token}"}, {"Cookie": f"token={token}"}]
    for method, path in ROUTES:
        for headers in attempts:
            response = gateway.send(Request(f"{path}?token={token}", b"", headers, method))
            assert response.status == 401, (path, headers)
            assert "X-Scrim-Token" in response.error


def test_the_token_is_private_and_outlasts_a_restart(gateway, token, scrim):
    assert re.fullmatch("[0-9a-f]{64}", token)
    assert (scrim.home / "token").stat().st_mode & 0o777 == 0o600
    assert token not in gateway.stop()
    gateway.start()
    assert Desk(gateway, token).send("policy").status == 200


def test_the_token_is_not_relayed(gateway, token, upstream):
    request = CHAT.request(User("Hello"))
    request.headers["X-Scrim-Token"] = token
    gateway.ok(request)
    assert b"scrim-token" not in upstream.last.raw.lower()


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [("", 0o600, "64 hexadecimal"), ("z" * 64, 0o600, "64 hexadecimal"), ("a" * 64, 0o644, "other users")],
)
def test_a_token_file_that_protects_nothing_stops_the_gateway(scrim, upstream, text, mode, cause):
    scrim.home.mkdir(0o700)
    (scrim.home / "token").write_text(text)
    (scrim.home / "token").chmod(mode)
    assert cause in scrim.refuses("serve", "--port", 0, "--rules-only", "--upstream", upstream.url)


def test_no_answer_may_be_cached_framed_or_sniffed(gateway, token):
    for path, status in [("/", 200), ("/console/main.js", 200), ("/metrics", 200), ("/console/api/policy", 401)]:
        response = get(gateway, path)
        assert response.status == status
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["X-Frame-Options"] == "DENY"
        assert response.headers["Referrer-Policy"] == "no-referrer"
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert token.encode() not in response.body


def test_metrics_hold_no_value(gateway):
    gateway.ask(CHAT, User(f"Write to {EMAIL}"))
    response = get(gateway, "/metrics")
    assert response.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert b"# TYPE scrim_" in response.body
    assert not traces(response.body)


def test_other_sites_are_refused_even_with_the_token(gateway, token):
    foreign = [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{gateway.port + 1}"},
        {"Host": f"site.example:{gateway.port}"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ]
    for path in ("/", "/metrics", "/console/api/policy"):
        for headers in foreign:
            assert get(gateway, path, headers | {"X-Scrim-Token": token}).status == 403, (path, headers)


def test_a_link_may_lead_to_the_empty_page_alone(gateway):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert get(gateway, "/", link).status == 200
    assert get(gateway, "/metrics", link).status == 403


def test_bad_calls_are_told_why_and_never_quoted(gateway, token):
    def attempt(body, **headers):
        response = gateway.send(Request("/console/api/try", body, {"X-Scrim-Token": token} | headers))
        assert not traces(response.body)
        return response.status, response.error

    assert attempt(b'{"text": odile}') == (400, "the body is not JSON in UTF-8, near byte 14")
    assert attempt({"odile": 1}) == (400, 'the body must be {"text": string}')
    assert attempt({"text": "odile\0"})[1].startswith("the body holds a NUL")
    large = b'{"text": "%s"}' % (b"odile " * 200_000)
    assert attempt(large) == (413, "the body is over this route's limit of 1048576 bytes")
    assert attempt(gzip.compress(large), **{"Content-Encoding": "gzip"})[0] == 413
    assert get(gateway, "/console/api/try", {"X-Scrim-Token": token}).status == 405


def test_a_body_of_unknown_length_has_the_same_limit(gateway, token):
    connection = gateway.connect()
    connection.request("POST", "/console/api/try", iter([b" " * (1 << 20), b'{"text": "a"}']), {"X-Scrim-Token": token})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second address on loopback")
def test_beyond_loopback_only_this_machine_gets_the_page_and_metrics_need_the_token(serve, token):
    exposed = serve("--rules-only", "--bind", "0.0.0.0")
    assert [get(exposed, path).status for path in ("/", "/metrics")] == [200, 401]
    assert get(exposed, "/metrics", {"X-Scrim-Token": token}).status == 200
    connection = exposed.connect()
    connection.source_address = ("127.0.0.2", 0)
    connection.request("GET", "/")
    assert connection.getresponse().status == 401
    connection.close()
