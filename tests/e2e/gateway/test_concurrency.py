"""Many clients at once, and several gateways on one home."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from .dialects import ANTHROPIC, CHAT, DIALECTS, Assistant, Call, Result, User, says, streamed
from .mock import HANG_SECONDS
from .test_history import LATE, NOTICED, UNNOTICED, assert_history_grew
from .values import NAME, PASSWORD, SSN

pytestmark = pytest.mark.usefixtures("no_leaks")


def at_once(work, count):
    """The results of work(0), work(1) and so on, which start together."""
    start = threading.Barrier(count, timeout=HANG_SECONDS)

    def run(index):
        start.wait()
        return work(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_64_open_streams_each_get_their_own_values(gateway, upstream):
    halfway = threading.Barrier(64, timeout=HANG_SECONDS)
    answer = says(lambda request: Assistant(*f"Sent to {request.after('Write to ')}"))

    def chunks(request):
        events = list(answer(request).body)
        yield from events[:18]
        halfway.wait()
        yield from events[18:]

    def chat(index):
        return gateway.ask(DIALECTS[index % 4], User(f"Write to user{index}@varnek.example"), stream=True)

    upstream.answer = lambda request: streamed(chunks(request))
    assert at_once(chat, 64) == [[Assistant(f"Sent to user{index}@varnek.example")] for index in range(64)]


def test_of_requests_that_race_the_first_record_stands_for_all(serve, upstream):
    """Alone, half of them would mask the opening and half would not."""
    gateways = [serve("--rules-only"), serve("--rules-only")]
    for race in range(10):
        opening = User(f"{UNNOTICED} Race {race}.".replace(LATE, f"{LATE}{race}"))
        endings = [User("Thanks."), User(f"{NOTICED}{race}")]
        requests = [CHAT.request(opening, Assistant("Done."), ending) for ending in endings]
        at_once(lambda index, requests=requests: gateways[index // 4].ok(requests[index % 2]), 8)
        assert len({request.text(opening.text[:4]) for request in upstream.requests[-8:]}) == 1


def test_gateways_that_start_together_on_a_new_home_agree_on_placeholders(serve, upstream):
    at_once(lambda index: serve().ask(CHAT, User(f"Hello {index}."), User(f"Ask {NAME}")), 4)
    assert len({request.text("Ask") for request in upstream.requests}) == 1


def test_a_chat_moves_between_two_gateways_on_one_home(serve, upstream, dialect):
    first, second = serve("--rules-only"), serve("--rules-only")
    upstream.answer = says(lambda request: f"Use {request.after('API_SECRET=').lower()} as ada@engine.example")
    turns = [User(UNNOTICED), User(f"API_SECRET={PASSWORD}")]
    for gateway in (first, second, first):
        turns += [*gateway.ask(dialect, *turns), User(NOTICED)]
        assert turns[-2] == Assistant(f"Use {PASSWORD} as ada@engine.example")
    assert upstream.last.text("Use ") == f"Use {upstream.last.after('API_SECRET=').lower()} as ada@engine.example"
    assert_history_grew(dialect, *upstream.requests[:2])
    assert_history_grew(dialect, *upstream.requests[1:])


def test_what_one_gateway_learns_holds_at_once_for_another(serve, upstream):
    first, second = serve("--rules-only"), serve("--rules-only")
    second.ask(ANTHROPIC, User("Hello."))
    first.ask(ANTHROPIC, User(f"DB_PASS={PASSWORD}"))
    second.ask(ANTHROPIC, User(f"Log in with {PASSWORD}"))
    assert upstream.last.after("Log in with ") == upstream.requests[1].after("DB_PASS=")

    turns = [User("Read it."), Call("read", {}), Result(f"SSN {SSN}")]
    first.refuses(ANTHROPIC, *turns)
    second.ask(ANTHROPIC, *turns, User("Go on."))
