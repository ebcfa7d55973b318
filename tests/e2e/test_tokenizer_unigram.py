"""The vocabulary file's packed trie, and the binding through which training cuts text."""

import random

import pytest
import tokenizers

from training.tokenizer import Tokenizer, build_library
from training.vocabulary import convert, straddles_an_edge

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
LONE_WORD_START = len(SPECIAL)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("unigram") / "libunigram.so"
    build_library(path)
    return path


@pytest.fixture(scope="module")
def builtin(library):
    return Tokenizer(library)


def cut(tokenizer, text):
    tokens = tokenizer.encode(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


def test_a_converted_vocabulary_cuts_as_hugging_face_does(library, tmp_path):
    rng = random.Random(5)
    alphabet = "abcdéжя田中𐐷"

    def word(longest):
        return "".join(rng.choices(alphabet, k=rng.randint(1, longest)))

    pieces = ["▁", *sorted({*alphabet, *(rng.choice(["", "▁"]) + word(5) for _ in range(20_000))})]
    vocabulary = [(piece, 0.0) for piece in SPECIAL] + [(piece, -rng.randrange(1, 1 << 24) / 2**20) for piece in pieces]
    reference = tokenizers.Tokenizer(tokenizers.models.Unigram(vocabulary, unk_id=3))
    reference.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    reference.add_special_tokens(SPECIAL)
    reference.save(str(tmp_path / "tokenizer.json"))
    convert(tmp_path / "tokenizer.json", tmp_path / "vocabulary.safetensors")

    text = " ".join(word(12) + rng.choice(["", "", "z"]) for _ in range(20_000))
    ours = Tokenizer(library, tmp_path / "vocabulary.safetensors").encode(text)
    assert ours.ids.tolist() == [i for i in reference.encode(text).ids if i != LONE_WORD_START]


@pytest.mark.parametrize(
    ("piece", "straddles"),
    [("2018,", True), ("(1", True), ("(+", True), ('="', True), ('",', False), ("://", False), ("==", False)],
)
def test_pieces_that_could_hold_an_edge_are_told_apart(piece, straddles):
    assert straddles_an_edge(piece) == straddles


def test_the_built_in_vocabulary_keeps_the_ids_of_its_base(builtin):
    assert builtin.encode("Hello world").ids.tolist() == [35378, 8999]


def test_no_built_in_token_straddles_the_edge_of_a_value(builtin):
    assert cut(builtin, '(+34) 2018. 1,5 x="a"') == ["(", "+", "34", ")", "2018", ".", "1", ",", "5", "x", *'="a"']


def test_special_pieces_never_match_text(builtin):
    assert not set(builtin.encode("<s> </s> <pad> <unk> <mask>").ids) & {0, 1, 2, 3, 250001}


def test_the_binding_counts_code_points(builtin):
    assert cut(builtin, "😀 Jose\u0301\r\nJo\u200bhn") == ["😀", "Jose\u0301", "Jo\u200bhn"]
    assert cut(builtin, "") == []
