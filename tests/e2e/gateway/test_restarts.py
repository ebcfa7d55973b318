"""What outlasts a gateway: the history's file, the key, and with --vault the values."""

import re
import sqlite3
import stat
from contextlib import closing

import pytest

from .dialects import CHAT, RESPONSES, Assistant, Call, User, says
from .values import EMAIL, PASSWORD

pytestmark = pytest.mark.usefixtures("no_leaks")


def issue(gateway, upstream):
    """The placeholder of EMAIL."""
    gateway.ask(RESPONSES, User(f"Write to {EMAIL}"))
    return upstream.last.after("Write to ")


def follow_up(stream):
    request = RESPONSES.request(User("Send it."), stream=stream)
    request.body["previous_response_id"] = "resp_1"
    return request


def test_history_that_the_provider_holds_can_name_a_value_of_an_earlier_request(gateway, upstream, stream):
    issued = issue(gateway, upstream)
    upstream.answer = says(lambda _: Call("send", {"to": issued}))
    assert RESPONSES.read(gateway.ok(follow_up(stream)).body) == [Call("send", {"to": EMAIL})]
    assert upstream.last.json["previous_response_id"] == "resp_1"


@pytest.mark.parametrize("style", ["keyed", "uuid"])
def test_with_a_vault_it_can_after_a_restart_too(serve, upstream, stream, style):
    gateway = serve("--vault", "work", "--style", style)
    issued = issue(gateway, upstream)
    gateway.restart()
    upstream.answer = says(lambda _: [Assistant(*issued), Call("send", {"to": issued})])
    assert RESPONSES.read(gateway.ok(follow_up(stream)).body) == [Assistant(EMAIL), Call("send", {"to": EMAIL})]


def test_a_value_is_in_the_vault_before_its_placeholder_leaves(serve, upstream, scrim):
    upstream.answer = says(lambda r: scrim.ok("restore", "--vault", "work", stdin=r.text("Write").encode()).hex())
    (reply,) = serve("--vault", "work").ask(CHAT, User(f"Write to {EMAIL}"))
    assert bytes.fromhex(reply.text) == f"Write to {EMAIL}".encode()


@pytest.mark.parametrize("style", ["keyed", "uuid"])
def test_a_lost_value_in_a_tool_call_ends_the_reply_as_an_error(serve, upstream, dialect, stream, style):
    gateway = serve("--style", style)
    issued = issue(gateway, upstream)
    gateway.restart()
    upstream.answer = says(lambda _: [Assistant("Writing."), Call("write", '{"content": "to ', issued, '"}')])
    response = gateway.send(follow_up(stream) if dialect is RESPONSES else dialect.request(User("Go."), stream=stream))
    assert stream or response.status >= 400
    assert "--vault" in response.error
    assert issued not in response.body.decode().replace(response.error, "")
    assert not re.search(rb"message_stop|response\.completed|finish_reason\": ?\"|\"STOP\"", response.body)


def test_a_lost_value_in_text_is_left_and_counted(gateway, upstream, dialect, stream):
    issued = issue(gateway, upstream)
    gateway.restart()
    upstream.answer = says(lambda _: Assistant(*f"Sent to {issued}."))
    assert gateway.ask(dialect, User("Send it."), stream=stream) == [Assistant(f"Sent to {issued}.")]
    assert re.search(r"\b1 placeholder", gateway.stop())


def test_a_tool_call_may_hold_what_only_looks_like_a_placeholder(gateway, upstream, dialect, stream):
    call = Call("write", {"content": "[PERSON_1] [CREDENTIAL_MASKED] ID_TOKEN2FACT url_parameters ids[ID_1]"})
    upstream.answer = says(lambda _: call)
    assert gateway.ask(dialect, User("Write a test."), stream=stream) == [call]


def test_a_gateway_that_was_killed_had_stored_what_it_sent(serve, upstream):
    gateway = serve("--rules-only")
    gateway.ask(CHAT, User(f"DB_PASS={PASSWORD}"))
    gateway.kill()
    gateway.start()
    gateway.ask(CHAT, User(f"Summary: {PASSWORD}"))
    assert upstream.last.after("Summary: ") == upstream.requests[0].after("DB_PASS=")


def files(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def history(gateway, upstream, scrim):
    """The file that a gateway left."""
    issue(gateway, upstream)
    gateway.stop()
    (path,) = scrim.home.rglob("history.db")
    return path


def test_only_the_user_can_read_what_is_stored(gateway, upstream, scrim):
    issue(gateway, upstream)
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in [scrim.home, *scrim.home.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)}


def make_newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def make_foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


DAMAGE = {
    "newer": make_newer,
    "another program's": make_foreign,
    "noise": lambda path: path.write_bytes(path.read_bytes()[::-1]),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_or_newer_history_is_refused_untouched(history, scrim, upstream, damage):
    damage(history)
    before = files(history.parent)
    message = scrim.refuses("serve", "--port", 0, "--upstream", upstream.url, timeout=60)
    assert str(history) in message
    assert ("upgrade" in message.lower()) == (damage is make_newer)
    assert files(history.parent) == before


def test_a_placeholder_that_was_left_goes_back_as_the_model_wrote_it(gateway, upstream, dialect):
    issued = issue(gateway, upstream)
    gateway.restart()
    upstream.answer = says(f"Sent to {issued}")
    gateway.ask(dialect, User("Send it."), *gateway.ask(dialect, User("Send it.")), User("Thanks."))
    assert upstream.last.after("Sent to ") == issued
