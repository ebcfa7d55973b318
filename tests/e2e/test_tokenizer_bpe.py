"""BPE gives the ids and offsets of Hugging Face's `tokenizers`."""

import json
import random
import struct
import subprocess
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, trainers

QWEN_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
ADDED = ["<|endoftext|>", "<think>", "<think>>", "</think>", "â½Ĺ"]
FRAGMENTS = [
    *ADDED,
    *["<|endoftext", "<", ">", "'s", "'S", "'ſ", "'LL", "'re", "'", "the", " The", "aaaa", "1", "2024", "½", "٣", "Ⅷ"],
    *[" ", " ", "  ", "\t", "\n", "\r\n", "\n\n", "\v", "\x00", "\x1c", "\x85", "\xa0", "\u180e", "\u2028", "\u3000"],
    *["é", "e\u0301", "\u0323", "\u0307", "\u0338", "\u0344", "\u0345", "ḋ", "ᾂ", "\u212b", "\u0958", "\u0f73"],
    *[
        "\u1100",
        "\u1161",
        "\u11a7",
        "\u11a8",
        "가",
        "\u09c7",
        "\u09be",
        "か",
        "\u3099",
        "田中",
        "👩\u200d💻",
        "!?",
        ".",
    ],
]
HUGE_WORDS = [unit * 20_000 for unit in ("a", " ", " \n", "7", "!", "田", "\u0301\u0323", "<think")]


@cache
def known_characters() -> list[str]:
    """Those whose properties every library agrees on: assigned by Unicode 3.2, or in a few later blocks."""
    later = [range(0x1F300, 0x1F650), range(0x1B00, 0x1B4C), range(0x11080, 0x110C2)]
    old = [chr(c) for c in range(0x20100) if unicodedata.ucd_3_2_0.category(chr(c)) not in ("Cn", "Cs")]
    return old + [chr(c) for block in later for c in block]


@cache
def generated_texts(count: int) -> list[str]:
    rng = random.Random(12)
    characters = known_characters()
    marks = [c for c in characters if unicodedata.combining(c)]
    composed = [c for c in characters if unicodedata.decomposition(c)[:1] not in ("", "<")]
    decomposed = [unicodedata.normalize("NFD", c) for c in composed]
    pools = [FRAGMENTS, characters, marks, composed, decomposed]
    return ["".join(map(rng.choice, rng.choices(pools, [12, 3, 2, 1, 1], k=rng.randrange(24)))) for _ in range(count)]


def every_character() -> list[str]:
    """Each between a letter and a sign, where its class decides the split."""
    characters = known_characters()
    return ["".join(f"a{c}! " for c in characters[at : at + 256]) for at in range(0, len(characters), 256)]


@pytest.fixture
def encode(build, tmp_path):
    """Gives, for each text, an array with a row a token: id, start and end in code points."""

    def run(tokenizer_json: Path, texts: list[str]) -> list[np.ndarray]:
        encoded = [text.encode() for text in texts]
        (tmp_path / "texts").write_bytes(b"".join(struct.pack("=I", len(data)) + data for data in encoded))
        output = subprocess.check_output(
            [build / "tests/unit/tokenizer/bpe_driver", tokenizer_json, tmp_path / "texts"]
        )
        words, results = np.frombuffer(output, np.uint32), []
        for data in encoded:
            size = 1 + 4 * int(words[0])
            tokens, words = words[1:size].reshape(-1, 4), words[size:]
            edges = np.flatnonzero(np.frombuffer(data + b"\0", np.uint8) & 0xC0 != 0x80)
            offsets = np.searchsorted(edges, tokens[:, 2:])
            assert (edges[offsets] == tokens[:, 2:]).all(), "a range cuts a character"
            results.append(np.column_stack([tokens[:, 0], offsets]))
        return results

    return run


def assert_parity(encode, tokenizer_json: Path, texts: list[str]):
    reference = Tokenizer.from_file(str(tokenizer_json))
    reference.no_truncation()
    for text, ours in zip(texts, encode(tokenizer_json, texts), strict=True):
        theirs = reference.encode(text)
        assert ours[:, 0].tolist() == theirs.ids, ascii(text[:200])
        assert list(zip(*ours[:, 1:].T.tolist(), strict=True)) == theirs.offsets, ascii(text[:200])


def train(steps: list, normalizer) -> dict:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps) if len(steps) > 1 else steps[0]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=1500, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(generated_texts(2000), trainer)
    tokenizer.add_special_tokens(ADDED)
    tokenizer.enable_truncation(8)
    return json.loads(tokenizer.to_str())


def byte_level(*, use_regex: bool):
    return pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=use_regex)


def like_qwen() -> dict:
    return train(
        [pre_tokenizers.Split(Regex(QWEN_PATTERN), "isolated"), byte_level(use_regex=False)], normalizers.NFC()
    )


def like_gpt2() -> dict:
    settings = train([byte_level(use_regex=True)], None)
    settings["model"]["merges"] = [" ".join(pair) for pair in settings["model"]["merges"]]
    return settings


def like_smollm() -> dict:
    return train([pre_tokenizers.Digits(individual_digits=True), byte_level(use_regex=True)], None)


def ignoring_merges() -> dict:
    settings = like_qwen()
    settings["model"]["ignore_merges"] = True
    del settings["model"]["merges"][::3]  # Otherwise merging would reach the same words.
    return settings


def with_shuffled_and_repeated_merges() -> dict:
    settings = train([byte_level(use_regex=False)], normalizers.NFC())
    settings["model"]["merges"] *= 2
    random.Random(3).shuffle(settings["model"]["merges"])
    return settings


@pytest.mark.parametrize(
    "make", [like_qwen, like_gpt2, like_smollm, ignoring_merges, with_shuffled_and_repeated_merges]
)
def test_a_trained_tokenizer_agrees(encode, tmp_path, make):
    (tmp_path / "tokenizer.json").write_text(json.dumps(make()))
    assert_parity(encode, tmp_path / "tokenizer.json", generated_texts(4000) + HUGE_WORDS)


def test_pii_tracer_agrees_on_generated_unicode(encode, shared):
    assert_parity(encode, shared / "model/tokenizer.json", generated_texts(20_000) + every_character() + HUGE_WORDS)


def test_pii_tracer_agrees_on_every_record_of_the_corpora(encode, shared):
    lines = [line for path in sorted(shared.glob("corpora/*.jsonl")) for line in path.read_bytes().splitlines()]
    assert lines
    assert_parity(encode, shared / "model/tokenizer.json", [json.loads(line)["text"] for line in lines])


def test_pii_tracer_passes_the_vectors_of_llama_cpp(encode, shared):
    texts = (shared / "model/ggml-vocab-qwen2.gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    lines = (shared / "model/ggml-vocab-qwen2.gguf.out").read_text().splitlines()
    assert len(texts) == 46
    results = encode(shared / "model/tokenizer.json", texts)
    assert [tokens[:, 0].tolist() for tokens in results] == [list(map(int, line.split())) for line in lines]
