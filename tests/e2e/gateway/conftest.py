"""A gateway between the test and a mock provider:

def test_something(gateway, upstream, dialect):
    upstream.answer = says(lambda request: f"Sent to {request.after('Write to ')}")
    assert gateway.ask(dialect, User(f"Write to {EMAIL}")) == [Assistant(f"Sent to {EMAIL}")]
    assert shape(upstream.last.text("Write")) == "Write to [EMAIL]"
"""

from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("gateway.dialects", "gateway.mock", "gateway.serving")

from .dialects import DIALECTS, says  # noqa: E402
from .mock import Upstream  # noqa: E402
from .serving import Gateway  # noqa: E402
from .values import traces  # noqa: E402

LOCAL_MODEL = "own-model"


def assert_no_value_is_stored(home):
    for path in home.rglob("*"):
        if path.is_file() and path.name != "config.ini":
            assert not traces(path.read_bytes()), path


class WatchedGateway(Gateway):
    """Checks at each stop that it printed and stored no planted value."""

    def __init__(self, command, env, home):
        self.home = home
        super().__init__(command, env)

    @property
    def token(self):
        return (self.home / "token").read_text().strip()

    def stop(self):
        try:
            # SQLite's log is gone after a clean stop.
            assert_no_value_is_stored(self.home)
        finally:
            output = super().stop()
        assert not traces(output), output
        assert_no_value_is_stored(self.home)
        return output


@pytest.fixture
def upstream():
    with Upstream(says("Done.")) as mock:
        yield mock


@pytest.fixture
def local():
    """The user's own model server."""
    with Upstream(says("Done at home.")) as mock:
        yield mock


@pytest.fixture
def serve(scrim, upstream):
    """Starts gateways on the test's home: `serve("--rules-only", config="...", local=mock.url)`.

    `config` replaces the home's config.ini, `env` adds variables, and `root` is the upstream, or None for no flag.
    """

    def start(*flags, config=None, local=None, env=None, root=upstream.url):
        if config is not None:
            scrim.home.mkdir(0o700, exist_ok=True)
            (scrim.home / "config.ini").write_text(config)
        flags += ("--upstream", root) if root else ()
        flags += ("--local", local, "--local-model", LOCAL_MODEL) if local else ()
        gateway = WatchedGateway(scrim.command("serve", "--port", 0, *flags), scrim.env | (env or {}), scrim.home)
        running.callback(gateway.stop)
        return gateway

    with ExitStack() as running:
        yield start


@pytest.fixture
def gateway(serve):
    """With the built-in model and every default."""
    return serve()


@pytest.fixture(params=DIALECTS, ids=lambda dialect: dialect.name)
def dialect(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture
def no_leaks(upstream):
    """Fails the test if any part of a planted value reached upstream, in a path, a header or a body."""
    yield
    for request in upstream.requests:
        assert not traces(request.raw), request.raw[:4000]
