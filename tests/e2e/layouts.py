"""One set of seeded weights in each of PII-Tracer's published layouts. llama.cpp's converter writes the GGUF files."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file

from bench import llama_source, seeded

# The converter takes only a tokenizer that it knows, and Q8_0 only rows of whole blocks. The GPU takes this shape too.
TOKENIZER_REPOSITORY = "HuggingFaceTB/SmolLM2-135M"
CONFIG = seeded.TRACER | {
    "vocab_size": 49152,
    "hidden_size": 128,
    "intermediate_size": 320,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 64,
    "max_position_embeddings": 32768,
    "tie_word_embeddings": True,
}
BACKBONE = seeded.backbone_tensors(CONFIG)
# As large as what a layer adds to them. Left small, they are drowned, and Q8_0's own rounding costs a cosine of 0.9997.
BACKBONE["embed_tokens.weight"] *= 8
HEADS = seeded.head_tensors(CONFIG["hidden_size"])

PUBLISHED_GGUF = "pplx-pii-masking-backbone-f16.gguf"
CATEGORIES = [f"private_{name}" for name in ("person", "email", "phone", "address", "url", "date")]
CATEGORIES += ["account_number", "secret", "other_pii"]
LABELS = ["O", *(f"{place}-{category}" for category in CATEGORIES for place in "BIES")]


def write_json(path, value):
    path.write_text(json.dumps(value, indent=2))


def add_tokenizer(folder):
    shutil.copyfile(hf_hub_download(TOKENIZER_REPOSITORY, "tokenizer.json"), folder / "tokenizer.json")
    write_json(folder / "tokenizer_config.json", {"tokenizer_class": "PreTrainedTokenizerFast"})
    return folder


def write_flat(folder, config, tensors):
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "config.json", config)
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})
    return add_tokenizer(folder)


def write_checkpoint(folder, backbone=BACKBONE, heads=HEADS):
    return add_tokenizer(seeded.write_checkpoint(folder, CONFIG, backbone, heads))


def write_vllm(folder, backbone=BACKBONE, heads=HEADS):
    names = [*LABELS, "sensitivity"]
    config = CONFIG | {
        "architectures": ["Qwen3ForTokenClassification"],
        "id2label": dict(enumerate(names)),
        "label2id": {name: i for i, name in enumerate(names)},
    }
    tensors = {f"model.{name}": tensor for name, tensor in backbone.items()}
    for part in ("weight", "bias"):
        tensors[f"score.{part}"] = torch.cat([heads[f"token_cls_head.{part}"], heads[f"sensitivity_head.{part}"]])
    return write_flat(folder, config, tensors)


def write_gguf_heads(folder, heads=HEADS):
    """All of the GGUF layout but the backbone."""
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor for name, tensor in heads.items() if "_head." in name}, folder / "heads.safetensors")
    biases = {f"viterbi_{name}": heads[f"viterbi.{name}"].item() for name in ("b_bias", "e_bias")}
    write_json(folder / "pii_head_config.json", {"labels": LABELS, "hidden_size": CONFIG["hidden_size"]} | biases)
    return add_tokenizer(folder)


@dataclass
class Layouts:
    """What `--model` takes. `gguf` is the folder of the others, in which `f16` has the published name."""

    checkpoint: Path
    vllm: Path
    gguf: Path
    f16: Path
    bf16: Path
    q8_0: Path
    causal: Path


def write_all(root, llama_cpp):
    gguf = write_gguf_heads(root / "gguf")
    files = [gguf / name for name in (PUBLISHED_GGUF, "bf16.gguf", "q8_0.gguf", "causal.gguf")]
    made = Layouts(write_checkpoint(root / "checkpoint"), write_vllm(root / "vllm"), gguf, *files)
    config = CONFIG | {"architectures": ["Qwen3Model"]}
    bare = write_flat(root / "bare", config, BACKBONE)
    causal = write_flat(root / "bare-causal", config | {"is_causal": True}, BACKBONE)
    for outtype in ("f16", "bf16", "q8_0"):
        llama_source.convert(llama_cpp, bare, outtype, getattr(made, outtype))
    llama_source.convert(llama_cpp, causal, "f16", made.causal)
    return made
