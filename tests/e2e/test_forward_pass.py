"""The Qwen3 forward pass against `transformers`, on a small seeded checkpoint."""

import json
import shutil

import numpy as np
import pytest
import torch
from networks import SMALL, cosine, reference_logits, reference_network, scan_logits, write_small
from transformers.models.qwen3 import modeling_qwen3

from bench import seeded

AGREES = 0.99999
TEXT = "Odile Varnek (森川灯子) wrote from odile@varnek.example on 3 May, about invoice 88-1204. 🎉 " * 3
BACKBONE = seeded.backbone_tensors(SMALL)
HEADS = seeded.head_tensors(SMALL["hidden_size"])


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return write_small(tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="module")
def network():
    return reference_network(SMALL, BACKBONE)


@pytest.mark.parametrize("text", ["a", TEXT[:33], TEXT])
def test_f32_gives_the_logits_of_transformers(scrim, checkpoint, network, kernels, text):
    ours = scan_logits(scrim, text, "--model", checkpoint, "--precision", "f32", "--kernels", kernels)
    logits, sensitivity = reference_logits(network, HEADS, ours["token_ids"])
    assert ours["token_ids"] == seeded.byte_tokenizer().encode(text).ids
    assert cosine(ours["logits"], logits) >= AGREES
    np.testing.assert_allclose(ours["logits"], logits, atol=2e-4)
    assert ours["sensitivity_logit"] == pytest.approx(sensitivity, abs=1e-4)


def test_int8_stays_near_f32(scrim, checkpoint, network, kernels):
    ours = scan_logits(scrim, TEXT, "--model", checkpoint, "--kernels", kernels)
    assert 0.998 < cosine(ours["logits"], reference_logits(network, HEADS, ours["token_ids"])[0]) < 1 - 1e-6


def interleaved_rope(q, k, cos, sin, *args, **kwargs):
    def turn(x):
        partner = torch.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(-2)
        half = x.shape[-1] // 2
        return x * cos[..., :half].repeat_interleave(2, -1) + partner * sin[..., :half].repeat_interleave(2, -1)

    return turn(q), turn(k)


@pytest.mark.parametrize("mistake", ["causal mask", "another theta", "interleaved RoPE"])
def test_the_comparison_catches(scrim, checkpoint, monkeypatch, mistake):
    config = SMALL
    if mistake == "another theta":
        config = SMALL | {"rope_parameters": {"rope_theta": 100000, "rope_type": "default"}}
    if mistake == "interleaved RoPE":
        monkeypatch.setattr(modeling_qwen3, "apply_rotary_pos_emb", interleaved_rope)
    ours = scan_logits(scrim, TEXT, "--model", checkpoint, "--precision", "f32")
    wrong, _ = reference_logits(reference_network(config, BACKBONE), HEADS, ours["token_ids"], mistake == "causal mask")
    assert cosine(ours["logits"], wrong) < 0.999


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_weights_may_be_of_another_float_type(scrim, tmp_path, dtype):
    backbone = {name: tensor.to(dtype) for name, tensor in BACKBONE.items()}
    folder = seeded.write_checkpoint(tmp_path / "model", SMALL, backbone, HEADS)
    ours = scan_logits(scrim, TEXT, "--model", folder, "--precision", "f32")
    logits, _ = reference_logits(reference_network(SMALL, backbone), HEADS, ours["token_ids"])
    np.testing.assert_allclose(ours["logits"], logits, atol=2e-4)


def test_the_longest_window_is_read_as_one(scrim, checkpoint, network):
    text = ("Tomas Quillfeld, 14 Alder Row. " * 140)[:4096]
    ours = scan_logits(scrim, text, "--model", checkpoint, "--precision", "f32", "--window", 4096)
    assert len(ours["token_ids"]) == 4096
    assert cosine(ours["logits"], reference_logits(network, HEADS, ours["token_ids"])[0]) >= AGREES


def test_each_token_comes_from_the_window_with_most_context(scrim, checkpoint, network):
    ours = scan_logits(scrim, TEXT, "--model", checkpoint, "--precision", "f32", "--window", 64, "--overlap", 16)
    ids = ours["token_ids"]
    windows = {
        start: reference_logits(network, HEADS, ids[start : start + 64]) for start in range(0, len(ids) - 16, 48)
    }
    for i, row in enumerate(ours["logits"]):
        start = max(windows, key=lambda start: min(i - start, start + 63 - i))
        np.testing.assert_allclose(row, windows[start][0][i - start], atol=2e-4)
    assert ours["sensitivity_logit"] == pytest.approx(max(window[1] for window in windows.values()), abs=1e-4)


def test_the_usual_window_is_1024_tokens_with_256_shared(scrim, checkpoint):
    usual = scan_logits(scrim, TEXT * 4, "--model", checkpoint)
    assert len(usual["token_ids"]) > 1024
    assert usual == scan_logits(scrim, TEXT * 4, "--model", checkpoint, "--window", 1024, "--overlap", 256)


@pytest.mark.parametrize("precision", ["int8", "f32"])
def test_threads_do_not_change_a_bit(scrim, checkpoint, precision):
    flags = ["--model", checkpoint, "--precision", precision, "--threads"]
    assert scan_logits(scrim, TEXT, *flags, 1) == scan_logits(scrim, TEXT, *flags, 5)


def test_texts_in_one_batch_do_not_see_each_other(scrim, checkpoint):
    texts = [TEXT[:n] for n in (1, 70, 0, 5, 43, 200, 2)]
    lines = "".join(json.dumps({"id": i, "text": text}) + "\n" for i, text in enumerate(texts))
    together = scrim("scan", "--jsonl", "-", "--model", checkpoint, stdin=lines.encode()).stdout.splitlines()
    for i, text in enumerate(texts):
        alone = scrim("scan", "--jsonl", "-", "--model", checkpoint, stdin=lines.splitlines()[i].encode()).stdout
        assert together[i] == alone.strip()
        assert len(text) < 40 or json.loads(alone)["findings"]


def test_the_vendors_config_and_tokenizer_read_past_token_4096(scrim, shared, tmp_path):
    vendor = json.loads((shared / "model/config.json").read_text())
    assert {key: vendor["backbone"][key] for key in seeded.TRACER} == seeded.TRACER
    config = SMALL | {"vocab_size": seeded.TRACER["vocab_size"]}
    folder = write_small(tmp_path / "model", config)
    (folder / "config.json").write_text(json.dumps(vendor | {"backbone": vendor["backbone"] | config}))
    shutil.copy(shared / "model/tokenizer.json", folder)
    text = "word " * 6000 + "Odile"
    ours = scan_logits(scrim, text, "--model", folder)
    assert len(ours["logits"]) > 6000
    assert ours["token_offsets"][-1][1] == len(text)
