"""llama.cpp as a peer: a build for this CPU, the same weights at Q8_0, and its own benchmark."""

import json
import os
import subprocess
import sys
from pathlib import Path

import gguf

from bench.llama_source import fetch
from bench.seeded import Backbone, Tensors

LEFT_OUT = ("BUILD_TESTS", "BUILD_EXAMPLES", "BUILD_SERVER", "BUILD_APP", "OPENSSL", "USE_PREBUILT_UI")


def build(folder: Path) -> Path:
    target = folder / "llama-build"
    program = target / "bin" / "llama-bench"
    if not program.exists():
        flags = ["-DCMAKE_BUILD_TYPE=Release", "-DGGML_NATIVE=ON", *(f"-DLLAMA_{name}=OFF" for name in LEFT_OUT)]
        subprocess.run(["cmake", "-S", fetch(folder), "-B", target, *flags], check=True, stdout=sys.stderr)
        jobs = f"--parallel={os.cpu_count()}"
        subprocess.run(["cmake", "--build", target, "--target=llama-bench", jobs], check=True, stdout=sys.stderr)
    return program


def write_gguf(path: Path, config: Backbone, backbone: Tensors) -> None:
    partial = path.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, "qwen3")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(32768)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(config["head_dim"])
    writer.add_value_length(config["head_dim"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_parameters"]["rope_theta"])
    writer.add_causal_attention(False)
    writer.add_tokenizer_model("no_vocab")
    writer.add_vocab_size(config["vocab_size"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.QWEN3, config["num_hidden_layers"])
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in backbone.items():
        values = tensor.float().numpy()
        gguf_name = str(names.get_name(f"model.{name}", try_suffixes=[".weight"]))
        if values.ndim == 2:
            writer.add_tensor(gguf_name, gguf.quantize(values, q8), raw_dtype=q8)
        else:
            writer.add_tensor(gguf_name, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(path)


def tokens_per_second(program: Path, model: Path, tokens: int, threads: int) -> float:
    """At its best: with or without flash attention, and without the per-token output that this model needs."""
    settings = ["-t", str(threads), "-n", "0", "-p", str(tokens), "-b", "4096", "-ub", "4096", "-fa", "0,1", "-r", "2"]
    done = subprocess.run([program, "-m", model, *settings, "-o", "json"], check=True, capture_output=True)
    return max(float(result["avg_ts"]) for result in json.loads(done.stdout))
