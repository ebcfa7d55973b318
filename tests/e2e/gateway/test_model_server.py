"""The gateway with its model on a server."""

import pytest
from model_servers import LlamaServer, Vllm, network
from networks import write_small

from .dialects import ANTHROPIC, CHAT, User
from .mock import Reply
from .test_scanning import bytes_read
from .values import EMAIL

pytestmark = pytest.mark.usefixtures("no_leaks")

TEXT = f"Write to {EMAIL}"


@pytest.fixture(params=[LlamaServer, Vllm])
def server(request):
    with request.param() as mock:
        yield mock


@pytest.fixture
def gateway(serve, server, tmp_path):
    flags = "--model", server.url, "--model-files", write_small(tmp_path / "model"), "--window", 48
    # The seeded model's findings are noise, so no score is to count.
    return serve(*flags, config="[gate]\nask_above = 1\n")


def test_a_server_that_fails_lets_nothing_out_until_it_is_well(gateway, server, upstream):
    faults = {
        "HTTP 500": lambda request: Reply(status=500),
        "not valid JSON": lambda request: Reply(server.respond(request).body[:-1]),
        "more than an answer": lambda request: Reply(b" " * 10**6),
    }
    for words, server.answer in faults.items():
        response = gateway.send(ANTHROPIC.request(User(TEXT)))
        assert response.status == 500
        assert words in response.error
    assert upstream.connections == 0
    server.answer = server.respond
    gateway.ask(ANTHROPIC, User(TEXT))
    assert len(upstream.requests) == 1


def test_other_weights_behind_the_same_url_read_a_text_anew(gateway, server):
    assert bytes_read(gateway, CHAT.request(User(TEXT))) == len(TEXT)
    server.network = network(1)
    assert bytes_read(gateway, CHAT.request(User("Hello."), User(TEXT))) == len("Hello.")
    assert bytes_read(gateway, CHAT.request(User("Good day."), User(TEXT))) == len("Good day." + TEXT)
