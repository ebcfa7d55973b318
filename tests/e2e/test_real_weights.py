"""int8 on trained weights, whose few huge activations random weights lack.

SmolLM2-135M is PII-Tracer's network without the q and k norms. It is downloaded from Hugging Face on the first run.
"""

import json
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import snapshot_download
from networks import cosine, q8_0, reference_logits, reference_network, scan_logits
from safetensors.torch import load_file
from tokenizers import Tokenizer

from bench import seeded

TEXTS = [
    "Dear Ms Varnek, thank you for your letter of 12 March. We have moved your appointment with Dr. Quillfeld to "
    "Tuesday at half past nine. If that does not suit you, please call us on 020 7946 0412, or write to "
    "reception@alder-row.example, and have your patient number, 4471-0935, at hand.",
    'def connect(url: str, retries: int = 3):\n    """Opens a session."""\n    for attempt in range(retries):\n'
    '        try:\n            return Session(url, password="plum-Otter-7731")\n        except TimeoutError:\n'
    "            time.sleep(2**attempt)\n    raise RuntimeError(url)\n",
    "The river rises in the northern hills and runs for ninety miles to the sea. Mills once lined its banks, and "
    "the towns that grew around them still hold their markets on the same days. Der Fluss heißt dort anders.",
]
OUTLIER = 6500
PLANTED = {10: 77, 19: 1200}  # layer: channel


@pytest.fixture(scope="module")
def source():
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download("HuggingFaceTB/SmolLM2-135M", allow_patterns=files))


def read_backbone(source):
    original = json.loads((source / "config.json").read_text())
    config = seeded.TRACER | {key: original[key] for key in seeded.TRACER if key in original}
    config["head_dim"] = config["hidden_size"] // config["num_attention_heads"]
    config["rope_parameters"] = {"rope_theta": original["rope_theta"], "rope_type": "default"}
    tensors = load_file(source / "model.safetensors")
    return config, {name.removeprefix("model."): tensor for name, tensor in tensors.items()}


def plant_outliers(network, backbone, heads, ids, cancelled):
    """Makes one input of `down_proj` peak at OUTLIER times the mean. Either its weights shrink to match, as in a
    network that has learnt to live with it, or it goes on into the residual stream."""
    inputs = {}
    for layer in PLANTED:
        network.layers[layer].mlp.down_proj.register_forward_pre_hook(
            lambda _, args, layer=layer: inputs.update({layer: args[0][0].abs()})
        )
    for layer, channel in PLANTED.items():
        reference_logits(network, heads, ids)
        factor = OUTLIER * inputs[layer].mean() / inputs[layer][:, channel].max()
        backbone[f"layers.{layer}.mlp.up_proj.weight"][channel] *= factor
        if cancelled:
            backbone[f"layers.{layer}.mlp.down_proj.weight"][:, channel] /= factor
        network.load_state_dict(backbone)


def simulate_q8_0(network):
    for module in network.modules():
        if isinstance(module, torch.nn.Linear):
            module.weight.data = q8_0(module.weight.data)
            module.register_forward_pre_hook(lambda _, args: q8_0(args[0]))


def mean_error(results, exact):
    return sum(1 - cosine(a, b) for a, b in zip(results, exact, strict=True)) / len(exact)


@pytest.fixture(scope="module", params=["as trained", "outliers, cancelled", "outliers, passed on"])
def case(request, source, tmp_path_factory):
    """The checkpoint, each text's fp32 logits, and the error of Q8_0."""
    config, backbone = read_backbone(source)
    heads = seeded.head_tensors(config["hidden_size"])
    network = reference_network(config, backbone)
    all_ids = [Tokenizer.from_file(str(source / "tokenizer.json")).encode(text).ids for text in TEXTS]
    if request.param != "as trained":
        plant_outliers(network, backbone, heads, all_ids[0], "cancelled" in request.param)
    folder = seeded.write_checkpoint(tmp_path_factory.mktemp("smol"), config, backbone, heads)
    shutil.copy(source / "tokenizer.json", folder)
    exact = [reference_logits(network, heads, ids)[0] for ids in all_ids]
    simulate_q8_0(network)
    yield folder, exact, mean_error([reference_logits(network, heads, ids)[0] for ids in all_ids], exact)
    shutil.rmtree(folder)


def test_f32_gives_the_logits_of_transformers(scrim, case):
    folder, exact, _ = case
    assert cosine(scan_logits(scrim, TEXTS[0], "--model", folder, "--precision", "f32")["logits"], exact[0]) >= 0.99999


def test_int8_errs_at_most_twice_as_much_as_q8_0(scrim, case, kernels):
    folder, exact, q8_0_error = case
    ours = [scan_logits(scrim, text, "--model", folder, "--kernels", kernels)["logits"] for text in TEXTS]
    shutil.rmtree(scrim.home)
    print(f"1 - cosine: {kernels} {mean_error(ours, exact):.6f}, Q8_0 {q8_0_error:.6f}")
    assert mean_error(ours, exact) <= 2 * q8_0_error
