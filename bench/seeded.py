"""Checkpoints in PII-Tracer's layout with seeded weights, for benchmarks and tests. They find nothing real."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

Backbone = dict[str, Any]
Tensors = dict[str, torch.Tensor]

LABELS = 37
TRACER: Backbone = {
    "model_type": "qwen3",
    "is_causal": False,
    "vocab_size": 151936,
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_hidden_layers": 28,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "hidden_act": "silu",
    "rms_norm_eps": 1e-6,
    "rope_parameters": {"rope_theta": 1000000, "rope_type": "default"},
}


def backbone_tensors(config: Backbone, seed: int = 0) -> Tensors:
    """Named as `transformers` names them. Norm weights are not 1, so that leaving one out shows."""
    generator = torch.Generator().manual_seed(seed)
    hidden, ffn, head = config["hidden_size"], config["intermediate_size"], config["head_dim"]
    queries, keys = config["num_attention_heads"] * head, config["num_key_value_heads"] * head

    def matrix(rows: int, columns: int) -> torch.Tensor:
        return (torch.randn(rows, columns, generator=generator) * columns**-0.5).bfloat16()

    def norm(width: int) -> torch.Tensor:
        return (0.5 + torch.rand(width, generator=generator)).bfloat16()

    tensors = {"embed_tokens.weight": matrix(config["vocab_size"], hidden), "norm.weight": norm(hidden)}
    for index in range(config["num_hidden_layers"]):
        layer = {
            "input_layernorm": norm(hidden),
            "self_attn.q_proj": matrix(queries, hidden),
            "self_attn.k_proj": matrix(keys, hidden),
            "self_attn.v_proj": matrix(keys, hidden),
            "self_attn.q_norm": norm(head),
            "self_attn.k_norm": norm(head),
            "self_attn.o_proj": matrix(hidden, queries),
            "post_attention_layernorm": norm(hidden),
            "mlp.gate_proj": matrix(ffn, hidden),
            "mlp.up_proj": matrix(ffn, hidden),
            "mlp.down_proj": matrix(hidden, ffn),
        }
        tensors |= {f"layers.{index}.{name}.weight": tensor for name, tensor in layer.items()}
    return tensors


def head_tensors(hidden: int, seed: int = 1) -> Tensors:
    generator = torch.Generator().manual_seed(seed)
    return {
        "token_cls_head.weight": torch.randn(LABELS, hidden, generator=generator) * hidden**-0.5,
        "token_cls_head.bias": torch.randn(LABELS, generator=generator) * 0.1,
        "sensitivity_head.weight": torch.randn(1, hidden, generator=generator) * hidden**-0.5,
        "sensitivity_head.bias": torch.randn(1, generator=generator) * 0.1,
        "viterbi.b_bias": torch.zeros(1),
        "viterbi.e_bias": torch.zeros(1),
    }


def byte_tokenizer(n_tokens: int = 256) -> Tokenizer:
    """Byte-level BPE without merges: each byte is a token, and no text reaches the others."""
    symbols = sorted(pre_tokenizers.ByteLevel.alphabet()) + [f"<{i}>" for i in range(256, n_tokens)]
    tokenizer = Tokenizer(models.BPE({symbol: i for i, symbol in enumerate(symbols)}, []))
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, trim_offsets=False)
    return tokenizer


def write_checkpoint(folder: Path, config: Backbone, backbone: Tensors, heads: Tensors) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {f"backbone.{name}": tensor for name, tensor in backbone.items()} | heads
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})
    byte_tokenizer(config["vocab_size"]).save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text(json.dumps({"model_type": "pii_masking", "backbone": config}, indent=2))
    return folder
