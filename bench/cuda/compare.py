"""Times Scrim's GPU encoder and compiled PyTorch by turns, and prints a table. Nothing else may use the GPU."""

import argparse
import json
import multiprocessing
import statistics
import subprocess
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

import torch
from peer import ATTENTION, Peer

SIZES = ["1x32", "1x512", "1x4096", "32x1024"]

# Each peer lives in a process of its own, so that all compile at once.
resident: list[Peer] = []


def prepare(size: str, attention: str, mode: str) -> None:
    n_sequences, n_tokens = map(int, size.split("x"))
    resident.append(Peer(n_sequences, n_tokens, attention, mode))


def measure() -> float:
    return resident[0].measure_ms()


def start_peers(stack: ExitStack, sizes: list[str], mode: str) -> dict[tuple[str, str], ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")
    keys = [(size, attention) for size in sizes for attention in ATTENTION]
    peers = {key: stack.enter_context(ProcessPoolExecutor(1, context)) for key in keys}
    for ready in [process.submit(prepare, *key, mode) for key, process in peers.items()]:
        ready.result()
    return peers


def run_scrim(command: list[str]) -> list[dict]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def print_table(sizes: list[str], times: dict[tuple[str, str], list[float]]) -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}; milliseconds, as median (least to most)\n")
    columns = ["scrim", *ATTENTION]
    print("| size |", " | ".join(columns), "| best peer / scrim |")
    print("|---" * (len(columns) + 2) + "|")
    for size in sizes:
        rounds = [times[size, column] for column in columns]
        scrim, *peers = map(statistics.median, rounds)
        cells = [f"{statistics.median(ms):.3f} ({min(ms):.3f} to {max(ms):.3f})" for ms in rounds]
        print(f"| {size} |", " | ".join(cells), f"| {min(peers) / scrim:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of bench_cuda")
    parser.add_argument("--sizes", nargs="+", default=SIZES, metavar="SEQUENCESxTOKENS")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--mode", default="default", choices=["default", "max-autotune-no-cudagraphs"])
    args = parser.parse_args()

    times: dict[tuple[str, str], list[float]] = {}
    with ExitStack() as stack:
        peers = start_peers(stack, args.sizes, args.mode)
        for _ in range(args.rounds):
            for result in run_scrim([args.program, *args.sizes]):
                times.setdefault((result["size"], "scrim"), []).append(result["ms"])
            for key, process in peers.items():
                times.setdefault(key, []).append(process.submit(measure).result())
    print_table(args.sizes, times)


if __name__ == "__main__":
    main()
