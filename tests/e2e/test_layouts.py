"""The same weights as a checkpoint, as GGUF and in vLLM's layout."""

import json
import shutil

import numpy as np
import pytest
from layouts import (
    BACKBONE,
    CONFIG,
    HEADS,
    PUBLISHED_GGUF,
    write_checkpoint,
    write_flat,
    write_gguf_heads,
    write_json,
    write_vllm,
)
from networks import cosine, q8_0, reference_logits, reference_network, scan_logits

TEXT = (
    "Odile Varnek (森川灯子) wrote from odile@varnek.example on 3 May, about invoice 88-1204. 🎉\n"
    "The river rises in the northern hills and runs for ninety miles to the sea; mills once lined its banks.\n"
    'def connect(url: str):\n    return Session(url, password="plum-Otter-7731")\n'
) * 4
CLEAR_MARGIN = 0.25

# The least cosine of the logits, and the greatest error of the sensitivity logit.
F16_BOUNDS = (0.99999, 0.05)
BOUNDS = {"checkpoint": F16_BOUNDS, "vllm": F16_BOUNDS, "f16": F16_BOUNDS, "bf16": F16_BOUNDS, "q8_0": (0.9998, 0.1)}


@pytest.fixture(scope="module")
def network():
    return reference_network(CONFIG, BACKBONE)


def assert_same_clear_labels(ours, reference):
    ranked = np.sort(reference, axis=1)
    clear = ranked[:, -1] - ranked[:, -2] > CLEAR_MARGIN
    assert clear.mean() > 0.4
    assert len(set(reference.argmax(1)[clear])) > 10
    np.testing.assert_array_equal(np.argmax(ours, 1)[clear], reference.argmax(1)[clear])


@pytest.mark.parametrize("name", BOUNDS)
def test_f32_agrees_with_the_reference(scrim, layouts, network, name):
    ours = scan_logits(scrim, TEXT, "--model", getattr(layouts, name), "--precision", "f32")
    logits, sensitivity = reference_logits(network, HEADS, ours["token_ids"])
    least_cosine, most_error = BOUNDS[name]
    agreement, error = cosine(ours["logits"], logits), abs(ours["sensitivity_logit"] - sensitivity)
    print(f"{name}: cosine {agreement:.8f}, sensitivity logit within {error:.5f}")
    assert agreement >= least_cosine
    assert error <= most_error
    assert_same_clear_labels(ours["logits"], logits)


def test_q8_0_loses_only_its_own_rounding(scrim, layouts):
    rounded = {name: q8_0(tensor.float()) if tensor.ndim == 2 else tensor for name, tensor in BACKBONE.items()}
    ours = scan_logits(scrim, TEXT, "--model", layouts.q8_0, "--precision", "f32")
    logits, _ = reference_logits(reference_network(CONFIG, rounded), HEADS, ours["token_ids"])
    print(f"q8_0, against the rounded weights: cosine {cosine(ours['logits'], logits):.8f}")
    assert cosine(ours["logits"], logits) >= 0.99999


@pytest.mark.parametrize("name", BOUNDS)
def test_int8_gives_the_same_clear_labels(scrim, layouts, network, name):
    ours = scan_logits(scrim, TEXT, "--model", getattr(layouts, name))
    logits, _ = reference_logits(network, HEADS, ours["token_ids"])
    assert 0.998 < cosine(ours["logits"], logits) < 1 - 1e-6
    assert_same_clear_labels(ours["logits"], logits)


@pytest.mark.parametrize("precision", ["int8", "f32"])
def test_layouts_that_store_the_same_numbers_agree_to_the_bit(scrim, layouts, precision):
    paths = (layouts.checkpoint, layouts.vllm, layouts.bf16)
    first, *others = (scan_logits(scrim, TEXT, "--model", path, "--precision", precision) for path in paths)
    assert others == [first, first]


def test_each_layout_brings_its_decoders_biases(scrim, layouts, tmp_path):
    def findings(path):
        return json.loads(scrim("scan", "--json", "--model", path, stdin=TEXT.encode()).stdout)["findings"]

    heads = HEADS | {"viterbi.b_bias": HEADS["viterbi.b_bias"] + 3, "viterbi.e_bias": HEADS["viterbi.e_bias"] - 1}
    gguf = write_gguf_heads(tmp_path / "gguf", heads)
    (gguf / "bf16.gguf").symlink_to(layouts.bf16)
    vllm = write_vllm(tmp_path / "vllm")
    config = json.loads((vllm / "config.json").read_text())
    write_json(vllm / "config.json", config | {"viterbi_b_bias": 3, "viterbi_e_bias": -1})
    biased = findings(write_checkpoint(tmp_path / "checkpoint", heads=heads))
    assert findings(gguf) == findings(vllm) == biased != findings(layouts.checkpoint)


def test_theta_may_stand_among_the_other_settings(scrim, layouts, tmp_path):
    folder = write_vllm(tmp_path / "vllm")
    config = json.loads((folder / "config.json").read_text())
    write_json(folder / "config.json", config | {"rope_theta": config.pop("rope_parameters")["rope_theta"]})
    assert scan_logits(scrim, TEXT, "--model", folder) == scan_logits(scrim, TEXT, "--model", layouts.vllm)


def test_a_folder_means_its_published_gguf_or_else_its_only_one(scrim, layouts, tmp_path):
    assert scan_logits(scrim, TEXT, "--model", layouts.gguf) == scan_logits(scrim, TEXT, "--model", layouts.f16)
    folder = write_gguf_heads(tmp_path / "model")
    assert f"{PUBLISHED_GGUF}: No such file" in scrim.refuses("scan", "--model", folder)
    (folder / "Mine.GGUF").symlink_to(layouts.q8_0)
    (folder / "._Mine.GGUF").touch()
    assert scan_logits(scrim, TEXT, "--model", folder) == scan_logits(scrim, TEXT, "--model", layouts.q8_0)
    (folder / "other.gguf").symlink_to(layouts.bf16)
    assert "holds 2 .gguf files; name one" in scrim.refuses("scan", "--model", folder)
    assert scrim("scan", "--model", "other.gguf", cwd=folder).returncode == 0


def test_the_vendors_head_configuration_is_read(scrim, shared, layouts, tmp_path):
    folder = write_gguf_heads(tmp_path / "model")
    (folder / "f16.gguf").symlink_to(layouts.f16)
    vendor = json.loads((shared / "model/pii_head_config.json").read_text())
    write_json(folder / "pii_head_config.json", vendor | {"hidden_size": CONFIG["hidden_size"]})
    assert scan_logits(scrim, TEXT, "--model", folder) == scan_logits(scrim, TEXT, "--model", layouts.f16)


def test_a_file_that_is_not_a_gguf_is_not_taken_for_its_folder(scrim, layouts):
    assert "name the model's folder" in scrim.refuses("scan", "--model", layouts.vllm / "model.safetensors")


def test_a_causal_backbone_is_refused_in_each_layout(scrim, layouts):
    for path in (layouts.causal, layouts.vllm.with_name("bare-causal")):
        assert "causal backbone" in scrim.refuses("scan", "--model", path).replace(str(path), "")


def test_a_backbone_without_heads_is_refused(scrim, layouts, tmp_path):
    folder = shutil.copytree(layouts.vllm, tmp_path / "model")
    bare = {f"model.{name}": tensor for name, tensor in BACKBONE.items()}
    write_flat(folder, CONFIG, bare)
    assert "lacks PII-Tracer's heads" in scrim.refuses("scan", "--model", folder)
    write_flat(folder, CONFIG, bare | {f"score.{part}": HEADS[f"token_cls_head.{part}"] for part in ("weight", "bias")})
    assert "score.weight should be 38 x 128" in scrim.refuses("scan", "--model", folder)


def test_q8_0_is_refused_for_the_gpu(scrim, layouts):
    assert "the GPU takes F16 or BF16" in scrim.refuses("scan", "--model", layouts.q8_0, "--device", "cuda")
    assert b"Q8_0" not in scrim("scan", "--model", layouts.f16, "--device", "cuda").stderr
