"""Seeded models that pass `scrim pull`'s self-check, because their heads were fitted to its sentences."""

import re
from pathlib import Path

import torch
from layouts import BACKBONE, CONFIG, HEADS, LABELS
from networks import reference_network
from tokenizers import Tokenizer

SOURCE = (Path(__file__).parents[2] / "src/pull/self_check.c").read_text()
SENTENCES = re.findall(r'\{"(.+)",\s+"(.+)",\s+SCRIM_(\w+)\}', SOURCE)


def labels_of(offsets, start, end, category):
    inside = [i for i, (first, last) in enumerate(offsets) if last > start and first < end]
    places = dict.fromkeys(inside, "I") | {inside[0]: "B", inside[-1]: "E"}
    return [LABELS.index(f"{places[i]}-{category}") if i in places else 0 for i in range(len(offsets))]


@torch.no_grad()
def taught_heads(tokenizer_path, backbone=BACKBONE, teach=lambda text, value, category: (value, category)):
    """There are fewer tokens than the network is wide, so any labels can be met exactly. `teach` may change them."""
    tokenizer, network = Tokenizer.from_file(str(tokenizer_path)), reference_network(CONFIG, backbone)
    states, labels = [], []
    for text, *lesson in SENTENCES:
        value, category = teach(text, *lesson)
        tokens, start = tokenizer.encode(text), text.index(value)
        mask = torch.zeros(1, 1, len(tokens), len(tokens))
        states.append(network(torch.tensor([tokens.ids]), attention_mask=mask).last_hidden_state[0])
        labels += labels_of(tokens.offsets, start, start + len(value), f"private_{category.lower()}")
    wanted = 12.0 * torch.nn.functional.one_hot(torch.tensor(labels), len(LABELS))
    return HEADS | {"token_cls_head.weight": (torch.linalg.pinv(torch.cat(states)) @ wanted).T.contiguous()}


def backbone_that_int8_breaks():
    """The last MLP adds a huge vector and takes it away again, which leaves only the error of its arithmetic."""
    changed = {}
    for part, axis, factors in (("gate", 0, (1, 1)), ("up", 0, (1, 1)), ("down", 1, (4096, -4096))):
        name = f"layers.{CONFIG['num_hidden_layers'] - 1}.mlp.{part}_proj.weight"
        half = BACKBONE[name].chunk(2, axis)[0]
        changed[name] = torch.cat([half * factor for factor in factors], axis)
    return BACKBONE | changed
