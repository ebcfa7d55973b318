"""What the tests of the engine share: a small checkpoint, the reference forward pass, and the comparison."""

import json

import numpy as np
import torch
from transformers import AutoConfig, AutoModel

from bench import seeded

# PyTorch's threads spin, which on a busy machine makes it many times slower.
torch.set_num_threads(1)

# No size is a multiple of a kernel's tile, and head_dim is not hidden / heads.
SMALL = seeded.TRACER | {
    "vocab_size": 300,
    "hidden_size": 72,
    "intermediate_size": 330,
    "num_hidden_layers": 3,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "head_dim": 20,
}


def write_small(folder, config=SMALL):
    return seeded.write_checkpoint(
        folder, config, seeded.backbone_tensors(config), seeded.head_tensors(config["hidden_size"])
    )


def reference_network(config, backbone):
    """`transformers`' own network, in fp32."""
    settings = {key: value for key, value in config.items() if key != "is_causal"}
    network = AutoModel.from_config(AutoConfig.for_model(**settings), attn_implementation="eager", dtype=torch.float32)
    network.load_state_dict(backbone)
    return network.eval()


@torch.no_grad()
def hidden_states(network, ids, causal=False):
    """A 4-dimensional mask is used as it is, and one of zeros hides nothing."""
    mask = None if causal else torch.zeros(1, 1, len(ids), len(ids))
    return network(torch.tensor([ids]), attention_mask=mask).last_hidden_state[0]


def reference_logits(network, heads, ids, causal=False):
    hidden = hidden_states(network, ids, causal)
    logits = hidden @ heads["token_cls_head.weight"].T + heads["token_cls_head.bias"]
    sensitivity = hidden.mean(0) @ heads["sensitivity_head.weight"].T + heads["sensitivity_head.bias"]
    return logits.numpy(), sensitivity.item()


def scan_logits(scrim, text, *flags):
    return json.loads(scrim.ok("scan", "--logits", *flags, stdin=text.encode()))


def cosine(a, b):
    a, b = np.asarray(a, np.float64).ravel(), np.asarray(b, np.float64).ravel()
    return a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


def q8_0(values):
    """Rounded as llama.cpp's Q8_0 rounds them, but with exact scales."""
    blocks = values.unflatten(-1, (-1, 32))
    scales = blocks.abs().amax(-1, keepdim=True).clamp_min(1e-30) / 127
    return ((blocks / scales).round() * scales).flatten(-2)
