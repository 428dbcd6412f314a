"""Times Ferry and its peers in turns, and prints the fastest peer's time over Ferry's."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from peers import PEERS, Array, Peer

WARM_RUNS = 2
SECONDS_A_TURN = 2


def available_peers(device: str) -> list[Peer]:
    # JAX would otherwise claim most of a GPU's memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    peers = []
    for kind in PEERS:
        if device not in kind.devices:
            continue
        try:
            peer = kind(on_gpu=device == "gpu")
            peer.upload(np.zeros(1, np.float32))
        except (ImportError, RuntimeError, AssertionError) as error:
            print(f"{kind.name} is left out: {error}", file=sys.stderr)
        else:
            print(f"{kind.name} {sys.modules[kind.module.split('.')[0]].__version__}")
            peers.append(peer)
    return peers


def run_ferry(options: argparse.Namespace, *arguments: str) -> list[dict[str, Any]]:
    command = [options.program, *(["--small"] if options.small else []), *arguments]
    finished = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if finished.returncode != 0:
        options.failures.append(f"{' '.join(command)} failed")
        return []
    return [json.loads(line) for line in finished.stdout.splitlines()]


def time_peer(
    peer: Peer, function: Callable[[Array, Array], Array], inputs: Array, calls: int, runs: int
) -> list[float]:
    x, y = (peer.upload(values) for values in inputs)
    times: list[float] = []
    while len(times) <= WARM_RUNS or (
        len(times) < WARM_RUNS + runs and calls * sum(times[WARM_RUNS:]) < SECONDS_A_TURN
    ):
        start = time.perf_counter()
        for _ in range(calls):
            result = function(x, y)
        peer.wait(result)
        times.append((time.perf_counter() - start) / calls)
        del result
    return times[WARM_RUNS:]


def measure(
    workload: dict[str, Any], peers: list[Peer], options: argparse.Namespace
) -> dict[str, float]:
    """The median seconds of each of Ferry's devices and of each peer, over all the rounds."""
    name = workload["name"]
    shape = [length for length in (workload["rows"], workload["columns"]) if length]
    dtype = np.dtype(workload["dtype"].replace("f", "float"))
    inputs = np.random.default_rng(1).random([2, *shape], dtype)
    functions = {peer: peer.function(name) for peer in peers}
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(options.rounds):
        for device in options.device:
            for line in run_ferry(options, "--device", device, "--runs", str(options.runs), name):
                times[device] += line["times"]
        for peer, function in functions.items():
            if function:
                times[peer.name] += time_peer(
                    peer, function, inputs, workload["calls"], options.runs
                )
    return {who: statistics.median(seconds) for who, seconds in times.items()}


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.2f} us"


def print_row(name: str, cells: list[str]) -> None:
    print(f"| {name:<16} | " + " | ".join(f"{cell:>11}" for cell in cells) + " |", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="all by default")
    parser.add_argument("--program", required=True, help="the path of ferry_bench")
    parser.add_argument("--device", action="append", help="cpu and pocl by default")
    parser.add_argument("--peers", choices=["cpu", "gpu"], default="cpu", help="where they run")
    parser.add_argument("--rounds", type=int, default=3, help="turns for each library")
    parser.add_argument("--runs", type=int, default=5, help="timed runs in a turn")
    parser.add_argument("--small", action="store_true", help="tiny sizes, to try the set-up")
    parser.add_argument("--json", type=Path, help="also write the medians, in seconds, here")
    options = parser.parse_args()
    options.failures = []
    options.device = options.device or (["gpu"] if options.peers == "gpu" else ["cpu", "pocl"])
    return options


def main() -> None:
    options = parse_options()
    peers = available_peers(options.peers)
    columns = [peer.name for peer in peers] + options.device
    headings = columns + [f"ratio {device}" for device in options.device]
    print_row("workload", headings)
    print_row("-" * 16, ["-" * 10 + ":"] * len(headings))
    results = {}
    for workload in run_ferry(options, "--list", *options.workloads):
        medians = results[workload["name"]] = measure(workload, peers, options)
        best = min((medians[peer.name] for peer in peers if peer.name in medians), default=None)
        ratios = [
            f"{best / medians[device]:.2f}" if best and device in medians else "-"
            for device in options.device
        ]
        print_row(workload["name"], [duration(medians.get(who)) for who in columns] + ratios)
        if options.json:
            options.json.write_text(json.dumps(results, indent=2) + "\n")
    if options.failures:
        sys.exit("\n".join(options.failures))


if __name__ == "__main__":
    main()
