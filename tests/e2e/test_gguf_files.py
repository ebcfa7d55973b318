"""GGUF layouts that are incomplete, of another network, or hostile. Each starts as the converter's own file."""

import json
import re
import struct

import pytest
from layouts import HEADS, LABELS, write_gguf_heads, write_json
from networks import scan_logits
from safetensors.torch import save_file

U32, BOOL, STRING = 4, 7, 8


@pytest.fixture
def gguf(layouts, tmp_path):
    path = write_gguf_heads(tmp_path / "model") / "backbone.gguf"
    path.write_bytes(layouts.q8_0.read_bytes())
    return path


def refusal(scrim, gguf):
    """Rules alone would find the address, so any output shows a fallback."""
    return scrim.refuses("mask", "--model", gguf, stdin=b"write to odile@varnek.example")


def string(text):
    return struct.pack("<Q", len(text)) + text.encode()


def overwrite(path, name, skip, form, *values):
    """Writes `skip` bytes after a setting's or a tensor's name."""
    whole = bytearray(path.read_bytes())
    struct.pack_into(f"<{form}", whole, whole.index(string(name)) + len(string(name)) + skip, *values)
    path.write_bytes(whole)


def add_setting(path, name, kind, value):
    """With a second one as padding, so that the tensors keep their alignment."""
    whole = path.read_bytes()
    added = string(name) + struct.pack("<I", kind) + value + string("padding") + struct.pack("<I", STRING)
    added += string(" " * (-(len(added) + 8) % 32))
    (count,) = struct.unpack_from("<Q", whole, 16)
    path.write_bytes(whole[:16] + struct.pack("<Q", count + 2) + added + whole[24:])


@pytest.mark.parametrize("name", ["backbone.gguf", "heads.safetensors", "pii_head_config.json", "tokenizer.json"])
def test_a_faulty_file_is_named(scrim, gguf, name):
    path = gguf.with_name(name)
    whole = path.read_bytes()
    for contents in (b"", whole[:20], whole[: len(whole) // 10], whole[:-9], whole[::-1]):
        path.write_bytes(contents)
        assert re.search(f"{name} is .*download it again", refusal(scrim, gguf))
    path.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert f"{name} is only a Git LFS pointer" in refusal(scrim, gguf)
    path.unlink()
    assert f"{name}: No such file" in refusal(scrim, gguf)


def test_heads_must_be_whole_and_of_this_backbone(scrim, gguf):
    config = gguf.with_name("pii_head_config.json")
    write_json(config, json.loads(config.read_text()) | {"hidden_size": 64})
    assert "token_cls_head.weight should be 37 x 64" in refusal(scrim, gguf)
    narrow = {name: tensor[:, :64].clone() if tensor.ndim == 2 else tensor for name, tensor in HEADS.items()}
    save_file(narrow, gguf.with_name("heads.safetensors"))
    assert "is 128 wide, and the heads beside it are for a backbone of 64" in refusal(scrim, gguf)
    save_file({"other": HEADS["viterbi.b_bias"]}, gguf.with_name("heads.safetensors"))
    assert "lacks PII-Tracer's heads" in refusal(scrim, gguf)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"labels": [*LABELS[:5], *LABELS[9:13], *LABELS[5:9], *LABELS[13:]]}, "labels in their order"),
        ({"labels": LABELS[:-4]}, "labels in their order"),
        ({"viterbi_b_bias": "0"}, "viterbi_b_bias must be a number"),
        ({"viterbi_e_bias": 1e300}, "viterbi_e_bias must be a number"),
    ],
)
def test_other_head_settings_are_refused(scrim, gguf, change, words):
    config = gguf.with_name("pii_head_config.json")
    write_json(config, json.loads(config.read_text()) | change)
    assert words in refusal(scrim, gguf)


# A setting's value follows its type. A matrix's name is followed by its count of axes, two sizes, a type and an offset.
@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("general.architecture", 12, "5s", b"llama"), "its architecture is not qwen3"),
        (("qwen3.attention.causal", 4, "?", True), "causal backbone"),
        (("qwen3.block_count", 4, "I", 3), "no tensor blk.2.attn_norm.weight"),
        (("qwen3.block_count", 4, "I", 1), "has no place for"),
        (("qwen3.block_count", 4, "I", 2**32 - 1), "qwen3.block_count must be"),
        (("qwen3.feed_forward_length", 4, "I", 256), "blk.0.ffn_gate.weight of 256 x 128"),
        (("qwen3.attention.head_count_kv", 4, "I", 3), "must divide"),
        (("qwen3.attention.value_length", 4, "I", 32), "must be a head's size"),
        (("qwen3.rope.freq_base", 4, "f", float("nan")), "theta"),
        (("tokenizer.ggml.tokens", 8, "Q", 2**63), "cut short"),
        (("token_embd.weight", 4, "QQ", 2**32, 2**32), "damaged"),
        (("token_embd.weight", 4, "QQ", 128, 1000), "belongs to another model"),
        (("blk.1.ffn_up.weight", 4, "QQ", 320, 128), "blk.1.ffn_up.weight of 320 x 128"),
        (("blk.1.ffn_up.weight", 20, "I", 2), "4-bit weights break this model"),
        (("blk.1.ffn_up.weight", 20, "I", 12), "4-bit weights break this model"),
        (("blk.1.ffn_up.weight", 24, "Q", 2**64 - 8), "cut short"),
        (("blk.0.attn_q.weight", 20, "IQ", 0, 0), "overlap"),
    ],
    ids=str,
)
def test_a_header_that_does_not_fit_is_refused(scrim, gguf, edit, words):
    overwrite(gguf, *edit)
    assert words in refusal(scrim, gguf)


@pytest.mark.parametrize(
    ("name", "kind", "value", "words"),
    [
        ("qwen3.rope.scaling.type", STRING, string("yarn"), "sets qwen3.rope.scaling.type"),
        ("qwen3.attention.sliding_window", U32, struct.pack("<I", 512), "sets qwen3.attention.sliding_window"),
        ("qwen3.rope.dimension_count", U32, struct.pack("<I", 32), "must be a head's size"),
        ("split.count", U32, struct.pack("<I", 2), "sets split.count"),
        ("general.alignment", U32, struct.pack("<I", 0), "damaged"),
        ("qwen3.attention.causal", BOOL, b"\1", "damaged"),
    ],
)
def test_a_setting_that_changes_the_network_is_refused(scrim, gguf, name, kind, value, words):
    add_setting(gguf, name, kind, value)
    assert words in refusal(scrim, gguf)


def test_a_setting_that_changes_nothing_is_accepted(scrim, gguf, layouts):
    add_setting(gguf, "qwen3.rope.scaling.type", STRING, string("none"))
    assert scan_logits(scrim, "Odile", "--model", gguf) == scan_logits(scrim, "Odile", "--model", layouts.q8_0)


def test_a_download_that_was_given_its_size_but_not_finished_is_refused(scrim, gguf):
    whole = gguf.read_bytes()
    gguf.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    assert "is all zeros; download it again" in refusal(scrim, gguf)
