"""POST /v1/scoring"""

import json
import threading
from contextlib import closing

import pytest
from model_servers import LlamaServer
from networks import write_small

from ..dialects import CHAT, Request, User
from ..mock import HANG_SECONDS
from ..values import EMAIL, NAME
from .spec import MODEL, call, post

FILLER = "The build went well, and the tests passed. "
PERSON_LABELS = range(1, 5)


def scoring(*sequences):
    return Request("/v1/scoring", {"model": MODEL, "sequences": sequences})


def test_each_sequence_gets_what_scan_logits_prints(gateway, scrim):
    sequences = ["", f"😀 Ask {NAME} (森川灯子).", " ", FILLER * 40, ""]
    scores = post(gateway, "scoring", model=MODEL, sequences=sequences, unheard_of=1)
    for index, text in enumerate(sequences):
        assert json.loads(scrim.ok("scan", "--logits", stdin=text.encode())) == {
            "token_ids": scores["token_ids"][index],
            "token_offsets": scores["token_offsets"][index],
            "logits": scores["pruning_scores"][index],
            "sensitivity_logit": scores["ranking_scores"][index][0],
        }
    assert {len(array) for name, array in scores.items() if name != "model"} == {len(sequences)}


def test_a_value_after_token_4096_is_scored(gateway):
    text = f"{FILLER * 500}Please ask {NAME} to call."
    scores = gateway.ok(scoring(text)).json
    rows = zip(scores["pruning_scores"][0], scores["token_offsets"][0], strict=True)
    named = [(i, place) for i, (logits, place) in enumerate(rows) if logits.index(max(logits)) in PERSON_LABELS]
    assert named[0][0] > 4096
    assert text[named[0][1][0] : named[-1][1][1]].strip() == NAME


def test_text_that_is_none_is_refused_with_its_cause(gateway):
    def refusal(*sequences):
        response = call(gateway, "/v1/scoring", scoring(*sequences).body)
        return response.status, response.error

    assert refusal("a", "é\0") == (400, "`sequences[1]` has a NUL at byte 2, so it is not text")
    assert "half of a surrogate pair" in refusal("\ud83d")[1]
    assert "half of a surrogate pair" in refusal("a\udc00")[1]
    assert refusal("a" * (4 << 20)) == (413, "the body is over this route's limit of 4194304 bytes")


@pytest.mark.parametrize("route", ["scoring", "scan"])
def test_a_long_text_gives_way_to_others_and_ends_with_its_client(serve, tmp_path, route):
    # A byte is a token, and the mock would take an hour over these.
    text = "x" * 3_000_000
    has_begun = threading.Event()
    with LlamaServer() as server:
        flags = "--model", server.url, "--model-files", write_small(tmp_path / "model"), "--window", 48
        gateway = serve(*flags, config="[gate]\nask_above = 1\n")
        server.spoil = lambda items: has_begun.set()
        with closing(gateway.connect()) as connection:
            connection.request(
                "POST", f"/v1/{route}", scoring(text).data if route == "scoring" else f'{{"text":"{text}"}}'
            )
            assert has_begun.wait(HANG_SECONDS)
            gateway.ask(CHAT, User(f"Write to {EMAIL}"))
        for _ in range(3):
            n_before = len(server.requests)
            gateway.ok(scoring("Hello"))
        assert len(server.requests) == n_before + 1
