"""PII-Tracer's network in PyTorch at its fastest: bf16, fused weights, torch.compile, SDPA and one CUDA graph."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

LAYERS, VOCABULARY, HIDDEN, FFN, HEADS, KV_HEADS, HEAD_DIM, LABELS = 28, 151936, 1024, 3072, 16, 8, 128, 37
THETA, EPS = 1e6, 1e-6
WARM_UP_SECONDS, TIMED_SECONDS = 0.5, 1.0
ATTENTION = {"cudnn": SDPBackend.CUDNN_ATTENTION, "flash": SDPBackend.FLASH_ATTENTION}


class Layer(NamedTuple):
    attention_norm: Tensor
    qkv: Tensor
    q_norm: Tensor
    k_norm: Tensor
    out: Tensor
    mlp_norm: Tensor
    gate_up: Tensor
    down: Tensor


def projection(n_outputs: int, n_inputs: int, gain: float = 1.0) -> Tensor:
    return (torch.randn(n_outputs, n_inputs, device="cuda") * gain / n_inputs**0.5).bfloat16()


def norm_weights(n: int, mean: float = 1.0) -> Tensor:
    return (mean + 0.2 * torch.randn(n, device="cuda")).bfloat16()


def random_layer() -> Layer:
    """Has the spread of tests/cuda/fixture.c, since a GPU's speed depends on the bits that it multiplies."""
    return Layer(
        attention_norm=norm_weights(HIDDEN),
        qkv=projection((HEADS + 2 * KV_HEADS) * HEAD_DIM, HIDDEN),
        q_norm=norm_weights(HEAD_DIM, 1.5),
        k_norm=norm_weights(HEAD_DIM, 1.3),
        out=projection(HIDDEN, HEADS * HEAD_DIM, 0.6),
        mlp_norm=norm_weights(HIDDEN),
        gate_up=projection(2 * FFN, HIDDEN),
        down=projection(HIDDEN, FFN),
    )


def rms_norm(x: Tensor, weight: Tensor) -> Tensor:
    x = x.float()
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + EPS) * weight


def rope(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    low, high = x.chunk(2, -1)
    return (x * cos + torch.cat((-high, low), -1) * sin).bfloat16()


def layer(x: Tensor, pending: Tensor, cos: Tensor, sin: Tensor, w: Layer) -> tuple[Tensor, Tensor]:
    """Leaves its last addition to the next layer, where it fuses with the norm as it would in a whole model."""
    x = x + pending
    qkv = functional.linear(rms_norm(x, w.attention_norm).bfloat16(), w.qkv).unflatten(-1, (-1, HEAD_DIM))
    q, k, v = qkv.split((HEADS, KV_HEADS, KV_HEADS), 2)
    q, k = rope(rms_norm(q, w.q_norm), cos, sin), rope(rms_norm(k, w.k_norm), cos, sin)
    mixed = functional.scaled_dot_product_attention(
        q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2), enable_gqa=True
    )
    x = x + functional.linear(mixed.transpose(1, 2).flatten(2), w.out)
    gate, up = functional.linear(rms_norm(x, w.mlp_norm).bfloat16(), w.gate_up).chunk(2, -1)
    return x, functional.linear(functional.silu(gate) * up, w.down)


def heads(x: Tensor, pending: Tensor, norm: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    outputs = functional.linear(rms_norm(x + pending, norm), weight, bias)
    return outputs[..., :LABELS], outputs[..., LABELS].mean(1)


def make_forward(n_sequences: int, n_tokens: int, mode: str) -> Callable[[], tuple[Tensor, Tensor]]:
    torch.manual_seed(0)
    embeddings = torch.randn(VOCABULARY, HIDDEN, device="cuda", dtype=torch.bfloat16)
    layers = [random_layer() for _ in range(LAYERS)]
    head_weights = norm_weights(HIDDEN), projection(LABELS + 1, HIDDEN).float(), torch.zeros(LABELS + 1, device="cuda")
    ids = torch.randint(VOCABULARY, (n_sequences, n_tokens), device="cuda")
    nothing = torch.zeros_like(embeddings[ids])
    frequencies = THETA ** (-torch.arange(0, HEAD_DIM, 2, device="cuda") / HEAD_DIM)
    angles = torch.outer(torch.arange(n_tokens, device="cuda"), frequencies).repeat(1, 2).unsqueeze(1)
    cos, sin = angles.cos(), angles.sin()
    compiled_layer = torch.compile(layer, fullgraph=True, dynamic=False, mode=mode)
    compiled_heads = torch.compile(heads, fullgraph=True, dynamic=False)

    def forward() -> tuple[Tensor, Tensor]:
        x, pending = functional.embedding(ids, embeddings), nothing
        for weights in layers:
            x, pending = compiled_layer(x, pending, cos, sin, weights)
        return compiled_heads(x, pending, *head_weights)

    return forward


class Peer:
    """One size with one attention kernel. Its ids and its logits stay on the GPU, so it pays for no copy."""

    def __init__(self, n_sequences: int, n_tokens: int, attention: str, mode: str) -> None:
        self.forward = make_forward(n_sequences, n_tokens, mode)
        self.graph = torch.cuda.CUDAGraph()
        with torch.no_grad(), sdpa_kernel(ATTENTION[attention]):
            self.forward()
            torch.cuda.synchronize()
            with torch.cuda.graph(self.graph):
                self.logits, self.sensitivity = self.forward()

    def median_ms(self, duration: float) -> float:
        seconds: list[float] = []
        end = time.perf_counter() + duration
        while not seconds or time.perf_counter() < end:
            start = time.perf_counter()
            self.graph.replay()
            torch.cuda.synchronize()
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds) * 1e3

    def measure_ms(self) -> float:
        self.median_ms(WARM_UP_SECONDS)
        if not self.logits.isfinite().all():
            raise ArithmeticError("the peer's logits are not finite")
        return self.median_ms(TIMED_SECONDS)
