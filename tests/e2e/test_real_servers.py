"""`--model URL` against the real servers that $SCRIM_SERVERS names: "llama", or "llama vllm".

Each runs with an empty environment, in a network namespace that has only loopback and that Scrim then enters.
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from networks import cosine, scan_logits
from test_layouts import F16_BOUNDS, TEXT, assert_same_clear_labels

URL = "http://127.0.0.1:8003"
ADDRESS = ("--host", "127.0.0.1", "--port", 8003)
LONG = TEXT * 4
MOST_START_TRIES = 600

# Brings loopback up (SIOCSIFFLAGS, IFF_UP), says so, and becomes the server.
LAUNCHER = """
import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))
print(flush=True)
os.dup2(2, 1)
os.execv(sys.argv[1], sys.argv[1:])
"""
# Threads that spin are many times slower on a busy machine.
ENVIRONMENT = {"PATH": os.defpath, "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
ENVIRONMENT |= dict.fromkeys(["VLLM_NO_USAGE_STATS", "DO_NOT_TRACK", "HF_HUB_OFFLINE", "VLLM_CPU_KVCACHE_SPACE"], "1")
ENVIRONMENT |= {"VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo", "VLLM_CPU_OMP_THREADS_BIND": "nobind"}


def install(build, name):
    if name not in os.environ.get("SCRIM_SERVERS", "").split():
        pytest.skip(f"`make test-servers` installs and runs the real {name} server")
    script = Path(__file__).parents[2] / "scripts/servers.sh"
    subprocess.run([script, sys.executable, build / "servers", name], check=True)
    return build / "servers" / name / "bin"


@pytest.fixture(scope="module")
def llama(build):
    return install(build, "llama") / "llama-server", "--threads", 1


@pytest.fixture(scope="module")
def vllm(build):
    # Its `vllm` command crashes in this build.
    return install(build, "vllm") / "python", "-m", "vllm.entrypoints.openai.api_server", "--enforce-eager"


@pytest.fixture
def start(scrim, layouts, tmp_path):
    """Starts a server, moves `scrim` into its network, and gives Scrim's message at the start, if any."""

    def start_server(*command):
        words = ["unshare", "--map-root-user", "--net", sys.executable, "-c", LAUNCHER, *command, *ADDRESS]
        log = tmp_path / "server.log"
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": running.enter_context(log.open("w")),
        }
        env = ENVIRONMENT | {"HOME": str(tmp_path)}
        server = running.enter_context(subprocess.Popen(map(str, words), env=env, cwd=tmp_path, **options))
        running.callback(server.terminate)
        assert server.stdout.readline(), log.read_text()
        enter = ["nsenter", f"--target={server.pid}", "--user", "--net", "--preserve-credentials"]
        scrim.command = lambda *args: [*enter, *type(scrim).command(scrim, *args)]
        for _ in range(MOST_START_TRIES):
            message = scrim("scan", "--model", URL, "--model-files", layouts.gguf).stderr.decode()
            assert server.poll() is None, log.read_text()
            if "did not answer:" not in message and "still loading" not in message:
                break
        return message

    with ExitStack() as running:
        yield start_server


def assert_agrees(scrim, name, files, text=LONG, window=1024):
    native = scan_logits(scrim, text, "--model", files, "--window", window, "--precision", "f32")
    ours = scan_logits(scrim, text, "--model", URL, "--window", window, "--model-files", files)
    n_tokens, agreement = len(ours["token_ids"]), cosine(ours["logits"], native["logits"])
    error = abs(ours["sensitivity_logit"] - native["sensitivity_logit"])
    print(f"{name}: {n_tokens} tokens in windows of {window}, cosine {agreement:.8f}, sensitivity within {error:.6f}")
    assert n_tokens > window
    least_cosine, most_error = F16_BOUNDS
    assert agreement >= least_cosine
    assert error <= most_error
    assert_same_clear_labels(ours["logits"], np.array(native["logits"]))


def assert_short_texts_agree(scrim, files):
    def sensitivities(*flags):
        lines = scrim("scan", "--jsonl", "--window", 256, *flags, stdin=records.encode()).stdout.splitlines()
        return [json.loads(line)["sensitivity"] for line in lines]

    records = "".join(json.dumps({"text": TEXT[at : at + 1 + at % 50]}) + "\n" for at in range(0, 280, 7))
    native = sensitivities("--model", files, "--precision", "f32")
    assert len(native) == 40
    assert sensitivities("--model", URL, "--model-files", files) == pytest.approx(native, abs=2e-3)


VENDORS_FLAGS = ("--embeddings", "--pooling", "none", "-c", 4096, "-b", 4096, "-ub", 4096)


def test_llama_server_agrees_with_the_native_engine(scrim, llama, layouts, start):
    assert start(*llama, "-m", layouts.f16, *VENDORS_FLAGS) == ""
    assert_agrees(scrim, "llama-server", layouts.f16)
    assert_short_texts_agree(scrim, layouts.f16)


@pytest.mark.parametrize(
    ("model", "flags", "cure"),
    [
        ("f16", (), "--embeddings"),
        ("f16", ("--embeddings", "--pooling", "mean"), "--pooling none"),
        ("f16", ("--embeddings", "--pooling", "none"), "-b 4096 -ub 4096"),
        ("f16", (*VENDORS_FLAGS, "-c", 512), "-c 4096"),
        ("f16", (*VENDORS_FLAGS, "--api-key", "invented"), "SCRIM_MODEL_API_KEY"),
        ("causal", VENDORS_FLAGS, "--override-kv qwen3.attention.causal=bool:false"),
    ],
)
def test_llama_server_set_up_wrongly_is_refused(llama, layouts, start, model, flags, cure):
    assert cure in start(*llama, "-m", getattr(layouts, model), *flags)


def test_vllm_agrees_with_the_native_engine(scrim, vllm, layouts, start):
    flags = "--runner", "pooling", "--max-model-len", 2048, "--dtype", "float32"
    assert start(*vllm, "--model", layouts.vllm, *flags) == ""
    assert_agrees(scrim, "vLLM", layouts.vllm)
    assert_short_texts_agree(scrim, layouts.vllm)
    assert "--max-model-len" in scrim.refuses("scan", "--model", URL, "--model-files", layouts.vllm, "--window", 2049)
