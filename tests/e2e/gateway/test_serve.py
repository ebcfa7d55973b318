"""The command itself: its flags, what it prints, and how it stops."""

import re
import resource
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from .dialects import CHAT, User
from .values import EMAIL, OTHER_EMAIL, SSN

LETTER = CHAT.request(User(f"Write to {EMAIL} and {OTHER_EMAIL}"))


def test_lines_that_it_prints_set_up_a_shell(serve):
    gateway = serve("--rules-only")
    exports = "".join(re.findall(r"^ *export .*\n", gateway.stop(), re.M))
    shown = "echo $ANTHROPIC_BASE_URL $OPENAI_BASE_URL $OPENAI_API_BASE $GOOGLE_GEMINI_BASE_URL $no_proxy"
    done = subprocess.run(["/bin/sh", "-c", exports + shown], env={"no_proxy": "desk"}, capture_output=True, text=True)
    *urls, no_proxy = done.stdout.split()
    assert urls == [gateway.url, f"{gateway.url}/v1", f"{gateway.url}/v1", gateway.url]
    assert {"127.0.0.1", "desk"} <= set(no_proxy.split(","))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_signal_stops_it_with_a_summary(serve, number):
    gateway = serve("--rules-only")
    gateway.ok(LETTER)
    gateway.refuses(CHAT, User(f"My SSN is {SSN}"))
    gateway.send(replace(LETTER, path="/v1/files"))
    idle = gateway.connect()
    idle.connect()
    gateway.process.send_signal(number)
    gateway.process.wait(60)
    idle.close()
    assert "scrim: sent 1 request (1 refused, 1 failed) and masked 2 email addresses\n" in gateway.stop()


def test_port_in_use_is_a_clear_error(scrim, upstream):
    port = upstream.server_address[1]
    assert f"port {port} is in use" in scrim.refuses("serve", "--port", port, "--upstream", "http://127.0.0.1:1")


def test_port_is_free_again_at_once(serve):
    first = serve("--rules-only")
    with first.open(LETTER):
        first.stop()
        assert serve("--rules-only", "--port", first.port).port == first.port


def test_only_loopback_is_bound_without_a_warning(serve):
    foreign = replace(LETTER, headers={"Host": "192.0.2.7"})
    private = serve("--rules-only")
    assert private.send(foreign).status == 403
    assert "warning" not in private.stop()
    exposed = serve("--rules-only", "--bind", "0.0.0.0")
    exposed.ok(replace(foreign, headers=foreign.headers | {"X-Scrim-Token": exposed.token}))
    assert "no encryption" in exposed.stop()


def test_beyond_loopback_a_provider_route_needs_the_token(serve, upstream, dialect):
    exposed = serve("--rules-only", "--bind", "0.0.0.0")
    request = dialect.request(User("Hello"))
    for headers in ({}, {"X-Scrim-Token": "0" * 64}, {"Authorization": f"Bearer {exposed.token}"}):
        response = exposed.send(replace(request, headers=request.headers | headers))
        assert response.status == 401
        assert "X-Scrim-Token" in response.error
    assert not upstream.requests
    exposed.ok(replace(request, headers=request.headers | {"X-Scrim-Token": exposed.token}))
    assert exposed.token.encode() not in upstream.last.raw


def test_style_can_be_uuid(serve, upstream):
    serve("--rules-only", "--style", "uuid").ok(LETTER)
    assert re.fullmatch(r"[0-9a-f-]{36} and [0-9a-f-]{36}", upstream.last.after("Write to "))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_leaves_no_core_dump(serve):
    limits = resource.getrlimit(resource.RLIMIT_CORE)
    resource.setrlimit(resource.RLIMIT_CORE, (limits[1], limits[1]))
    try:
        gateway = serve("--rules-only")
    finally:
        resource.setrlimit(resource.RLIMIT_CORE, limits)
    assert re.search(r"core file size +0 ", Path(f"/proc/{gateway.process.pid}/limits").read_text())


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--port", "65536"], "from 0 to 65535"),
        (["--port", "-1"], "from 0 to 65535"),
        (["--port", "80x"], "from 0 to 65535"),
        (["--style", "numbered"], "use keyed or uuid"),
        (["--upstream", "localhost:1"], "--upstream must begin with http"),
        (["--local", "http://127.0.0.1:1"], "needs both"),
        (["--local-model", "own"], "needs both"),
        (["--vault", "../other"], "vault"),
    ],
)
def test_mistake_gets_a_clear_message(scrim, upstream, args, words):
    assert words in scrim.refuses("serve", "--port", 0, "--upstream", upstream.url, *args)
