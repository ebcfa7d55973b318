"""Each paragraph meets the model once, and text that the model did not read in full does not leave."""

import re

import pytest

from bench import seeded

from .dialects import ANTHROPIC, CHAT, Assistant, Call, Result, User
from .test_history import assert_history_grew
from .values import EMAIL, NAME, shape

pytestmark = pytest.mark.usefixtures("no_leaks")

CHAT_SO_FAR = [
    (Assistant if number % 2 else User)(f"Step {number} of the plan moves the parser into its own file, with a test.")
    for number in range(100)
]
NEWS = f"Now ask {NAME}"
PARAGRAPHS = [
    f"Section {number} says that the cache is filled at the first start, and then kept." for number in range(40)
]
TINY = {"vocab_size": 256, "hidden_size": 32, "intermediate_size": 32, "head_dim": 16}
TINY |= {"num_hidden_layers": 1, "num_attention_heads": 1, "num_key_value_heads": 1}


def bytes_read(gateway, request):
    """By the model, for one request in a process of its own."""
    gateway.ok(request)
    count = re.search(r"model read (\d+) byte", gateway.stop())
    gateway.start()
    return int(count[1]) if count else 0


def test_a_long_chat_has_only_its_new_message_scanned(gateway, upstream, dialect):
    assert bytes_read(gateway, dialect.request(*CHAT_SO_FAR)) >= sum(len(turn.text) for turn in CHAT_SO_FAR)
    assert bytes_read(gateway, dialect.request(*CHAT_SO_FAR, User(NEWS))) == len(NEWS)
    assert shape(upstream.last.text("Now")) == "Now ask [PERSON]"


def test_text_that_moves_is_not_scanned_again(gateway, upstream):
    bytes_read(gateway, CHAT.request(*CHAT_SO_FAR, User(NEWS)))
    assert bytes_read(gateway, ANTHROPIC.request(User(NEWS), *CHAT_SO_FAR)) == 0
    assert shape(upstream.last.text("Now")) == "Now ask [PERSON]"


def test_an_edited_file_has_only_the_paragraphs_around_the_edit_scanned(gateway, upstream):
    old = [*PARAGRAPHS, NEWS]
    new = [*PARAGRAPHS[:20], "Also ask Tomas Quillfeld.", *old[20:]]
    whole = bytes_read(gateway, CHAT.request(User("\n\n".join(old))))
    assert 0 < bytes_read(gateway, CHAT.request(User("\n\n".join(new)))) < whole / 3
    assert shape(upstream.last.text("Section 0")).count("ask [PERSON]") == 2


@pytest.mark.parametrize("joint", ["\n", " "], ids=["in lines", "on one line"])
def test_a_name_at_the_end_of_a_long_paragraph_is_masked(gateway, upstream, joint):
    text = joint.join(PARAGRAPHS * 9) + joint
    gateway.ask(CHAT, User("Read it."), Call("read", {}), Result(text + NEWS))
    assert shape(upstream.last.text("Section 0")) == f"{text}Now ask [PERSON]"


@pytest.fixture
def brittle_model(tmp_path):
    """A model that finds nothing, and whose logits are not numbers once it reads a tilde."""
    config = seeded.TRACER | TINY
    backbone, heads = seeded.backbone_tensors(config), seeded.head_tensors(config["hidden_size"])
    backbone["embed_tokens.weight"][seeded.byte_tokenizer().token_to_id("~")] = float("nan")
    heads["token_cls_head.bias"][0] = 100
    return seeded.write_checkpoint(tmp_path / "model", config, backbone, heads)


def test_a_model_that_fails_part_way_fails_the_request_each_time(serve, upstream, brittle_model):
    gateway = serve("--model", brittle_model, "--precision", "f32")
    paragraphs = PARAGRAPHS * 66
    turns = [User("Read it."), Call("read", {}), Result("\n\n".join([*paragraphs, f"~ {NEWS} at {EMAIL}"]))]
    assert len(turns[-1].text) > 200_000
    for later in ([], [], [User("Go on.")]):
        response = gateway.send(ANTHROPIC.request(*turns, *later))
        assert response.status >= 500
        assert "damaged" in response.error
    assert upstream.connections == 0
    assert gateway.ask(ANTHROPIC, User("Hello.")) == [Assistant("Done.")]


def test_a_better_model_changes_no_old_text_but_scans_it_anew_where_it_moves(serve, upstream, brittle_model):
    turns = [User("Ask Ada Lovelace")]
    turns += serve("--model", brittle_model).ask(CHAT, *turns)
    serve().ask(CHAT, *turns, turns[0])
    assert_history_grew(CHAT, *upstream.requests)
    assert shape(upstream.last.text("Ask")) == "Ask [PERSON]"
