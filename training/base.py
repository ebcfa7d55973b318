"""Turns the pretrained encoder into the frozen embeddings file and an untrained tagger to start from."""

import argparse
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from torch import Tensor

from training import tagger

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
VOCABULARY_SIZE = 250_002  # The checkpoint pads its table with rows that no token uses.
GROUPS = 48
CENTRES = 256
KMEANS_SAMPLE = 65_536
KMEANS_ROUNDS = 16

LAYER_PARTS = {
    "out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "mlp_norm": "output.LayerNorm",
}


def dealt_axes(centred: Tensor) -> Tensor:
    """Principal axes as columns, dealt back and forth so that each group of eight holds a like share of variance."""
    axes = torch.linalg.eigh((centred.T @ centred).double()).eigenvectors.float()
    hands = torch.arange(tagger.HIDDEN).view(-1, GROUPS)
    hands[1::2] = hands[1::2].flip(1)
    dealt: Tensor = axes[:, hands.T.flatten()]
    return dealt


def nearest(points: Tensor, centres: Tensor) -> Tensor:
    norms = centres.square().sum(1)
    distances = (torch.addmm(norms, chunk, centres.T, alpha=-2).numpy() for chunk in torch.split(points, 1024))
    return torch.cat([torch.from_numpy(chunk.argmin(1)) for chunk in distances])


def fit_centres(points: Tensor) -> Tensor:
    sample = points[torch.randperm(len(points))[:KMEANS_SAMPLE]]
    centres = sample[:CENTRES].clone()
    for _ in range(KMEANS_ROUNDS):
        owner = nearest(sample, centres)
        counts = torch.bincount(owner, minlength=CENTRES)[:, None]
        sums = torch.zeros_like(centres).index_add_(0, owner, sample)
        centres = torch.where(counts > 0, sums / counts.clamp_min(1), centres)
    return centres


def quantise(rotated: Tensor) -> dict[str, Tensor]:
    groups = [group.contiguous() for group in rotated.chunk(GROUPS, dim=1)]
    centres = [fit_centres(group) for group in groups]
    codes = [nearest(group, fitted) for group, fitted in zip(groups, centres, strict=True)]
    return {"codes": torch.stack(codes, dim=1).to(torch.uint8), "centres": torch.stack(centres)}


def encoder_weights(base: dict[str, Tensor]) -> dict[str, Tensor]:
    # Position 0 belonged to the start token, which the tagger does without.
    positions = base["embeddings.position_embeddings.weight"][1 : tagger.WINDOW + 1]
    weights = {"embed.position": positions + base["embeddings.token_type_embeddings.weight"][0]}
    for kind in ("weight", "bias"):
        weights[f"embed.norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
        for n in range(tagger.LAYERS):
            source = f"encoder.layer.{n}"
            qkv = [base[f"{source}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            weights[f"layers.{n}.qkv.{kind}"] = torch.cat(qkv)
            for ours, theirs in LAYER_PARTS.items():
                weights[f"layers.{n}.{ours}.{kind}"] = base[f"{source}.{theirs}.{kind}"]
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="folder for the two files")
    args = parser.parse_args()
    torch.manual_seed(0)

    base = load_file(hf_hub_download(BASE_MODEL, "model.safetensors"))
    words = base["embeddings.word_embeddings.weight"][:VOCABULARY_SIZE]
    mean = words.mean(0)
    axes = dealt_axes(words - mean)
    rotated = (words - mean) @ axes
    embeddings = quantise(rotated)

    model = tagger.Tagger(embeddings["codes"], embeddings["centres"])
    projection = {"embed.project.weight": axes, "embed.project.bias": mean}
    model.load_state_dict(model.state_dict() | encoder_weights(base) | projection)
    tagger.save(model, args.out)
    save_file(embeddings, args.out / tagger.EMBEDDINGS_FILE)
    kept = 1 - (model.embed.words - rotated).square().sum() / rotated.square().sum()
    print(f"the quantised word vectors keep {kept:.1%} of the variance")


if __name__ == "__main__":
    main()
