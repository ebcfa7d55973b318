"""Times Scrim and a native llama.cpp in turns, on the same cores, on PII-Tracer's shape with seeded weights.

Run it on a quiet Linux machine. The first run builds llama.cpp and writes 2.5 GB into the work folder.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
from pathlib import Path
from typing import Any

from bench import llama_cpp, seeded


def write_models(work: Path) -> tuple[Path, Path]:
    checkpoint, gguf = work / "checkpoint", work / "q8_0.gguf"
    if not gguf.exists():
        backbone = seeded.backbone_tensors(seeded.TRACER)
        seeded.write_checkpoint(checkpoint, seeded.TRACER, backbone, seeded.head_tensors(seeded.TRACER["hidden_size"]))
        llama_cpp.write_gguf(gguf, seeded.TRACER, backbone)
    return checkpoint, gguf


def run_scrim(args: argparse.Namespace, checkpoint: Path, tokens: int) -> Any:
    command = [
        args.scrim,
        "bench",
        "--json",
        f"--model={checkpoint}",
        f"--tokens={tokens}",
        f"--threads={args.threads}",
    ]
    environment = os.environ | {"SCRIM_HOME": str(args.work / "home")}
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment).stdout)


def spread(values: list[float], digits: int) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def compare(args: argparse.Namespace, peer: Path, checkpoint: Path, gguf: Path, tokens: int) -> str:
    ours, theirs = [], []
    for _ in range(args.rounds):
        ours.append(run_scrim(args, checkpoint, tokens))
        theirs.append(llama_cpp.tokens_per_second(peer, gguf, tokens, args.threads))
    speeds = [run["tokens_per_second"] for run in ours]
    ratios = [a / b for a, b in zip(speeds, theirs, strict=True)]
    peak = max(run["peak_bytes"] for run in ours) / 1e6
    cells = [tokens, ours[0]["kernels"], spread(speeds, 0), spread(theirs, 0), spread(ratios, 2), f"{peak:.0f} MB"]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scrim", type=Path, default=Path("build/scrim"))
    parser.add_argument("--work", type=Path, default=Path("build/bench"))
    parser.add_argument("--tokens", type=int, nargs="+", default=[512])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    peer = llama_cpp.build(args.work)
    checkpoint, gguf = write_models(args.work)
    os.sync()
    cores = sorted(os.sched_getaffinity(0))[-args.threads :]
    os.sched_setaffinity(0, cores)

    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{''.join(processor[:1])}, cores {cores}; tokens a second: median (range) of {args.rounds} rounds\n")
    print("| tokens | kernels | Scrim | llama.cpp Q8_0 | ratio | Scrim's peak memory |\n|---|---|---|---|---|---|")
    for tokens in args.tokens:
        print(compare(args, peer, checkpoint, gguf, tokens), flush=True)


if __name__ == "__main__":
    main()
