"""The example of text generation beside llama.cpp, with the same threads and the same weights.

FERRY_MODELS names a folder that examples/networks/fetch.py filled, and FERRY_LLAMA_BENCH the peer.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from startup import DRIVER_CACHES
from workers import Message, summarise

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/networks"
BITS = {f"models:{bits}": bits for bits in (16, 8, 4)}
NAMES = [*BITS, "models:first-token"]
# The least share of llama.cpp's tokens a second.
NEEDED = {"writing": 1.0, "reading": 0.8}
SPARE_BYTES = 64 << 20
FIRST_TOKEN_SECONDS = 10
QUESTION = "What is the capital of France?"


def choose(names: list[str]) -> list[str]:
    return [name for name in NAMES if not names or {"models", name} & set(names)]


def folder() -> Path:
    return Path(os.environ.get("FERRY_MODELS", "build/models"), "SmolLM2-135M-Instruct")


def run(options: argparse.Namespace, *command: object, **settings: str) -> tuple[str, int]:
    """What it prints, and the peak of its resident bytes."""
    path = os.pathsep.join(map(str, [options.build / "python", EXAMPLES]))
    settings = os.environ | {"PYTHONPATH": path, "FERRY_DEVICE": "cpu"} | settings
    with tempfile.TemporaryFile("w+") as complaints:
        with subprocess.Popen(
            list(map(str, command)), stdout=subprocess.PIPE, stderr=complaints, env=settings
        ) as process:
            assert process.stdout
            printed = process.stdout.read().decode()
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            complaints.seek(0)
            raise RuntimeError(complaints.read().strip().rpartition("\n")[2] or f"status {status}")
    return printed, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(bits: int, threads: int, options: argparse.Namespace) -> Message:
    """Reads a prompt and writes tokens, in turns with llama.cpp in both its forms of attention."""
    counts = {"reading": 64, "writing": 16} if options.small else {"reading": 512, "writing": 128}
    worker = [sys.executable, Path(__file__).with_name("models_worker.py"), folder(), bits]
    peer = os.environ.get("FERRY_LLAMA_BENCH")
    times: dict[str, dict[str, list[float]]] = {task: {} for task in counts}
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
        if peer:
            run(options, *worker, "export", copy := Path(scratch, "model.gguf"))
        for _ in range(1 if options.small else options.rounds):
            spoilt = int(options.spoil == "cpu")
            own = json.loads(run(options, *worker, "time", *counts.values(), spoilt)[0])
            for task in counts:
                times[task].setdefault("cpu", []).append(own[task])
            if not peer:
                continue
            command = [
                peer,
                "-m",
                copy,
                "-t",
                threads,
                "-ngl",
                0,
                "-fa",
                "0,1",
                "-r",
                1,
                "-o",
                "json",
            ]
            command += ["-p", counts["reading"], "-n", counts["writing"]]
            for test in json.loads(run(options, *command)[0]):
                forms = times["reading" if test["n_prompt"] else "writing"]
                forms.setdefault(f"flash {test['flash_attn']}", []).append(test["avg_ns"] / 1e9)
    record: Message = {"bits": bits}
    for task, count in counts.items():
        rates = {who: count / summarise(runs)["median"] for who, runs in times[task].items()}
        rate, best = rates.pop("cpu"), max(rates.values(), default=None)
        met = rate >= NEEDED[task] * best if best else None
        record[task] = {
            "tokens": count,
            "cpu": rate,
            "peer": best,
            "needed": NEEDED[task],
            "met": met,
        }
    # Each word is a token.
    command = [
        sys.executable,
        EXAMPLES / "generate.py",
        "cpu",
        folder(),
        " and" * counts["reading"],
    ]
    _, peak = run(options, *command, "--plain", "--bits", bits, "--tokens", counts["writing"])
    limit = own["weights"] + own["cache"] * sum(counts.values()) + SPARE_BYTES
    return record | {"memory": {"peak": peak, "limit": limit, "met": peak <= limit}}


def first_token(device: str, bits: int, options: argparse.Namespace) -> Message:
    """The whole of a process that gives one token, with Ferry's cache and the driver's empty."""
    command = [sys.executable, EXAMPLES / "generate.py", device, folder(), QUESTION]
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as scratch:
        caches = {name: f"{scratch}/{name}" for name in ("FERRY_CACHE_DIR", *DRIVER_CACHES)}
        start = time.perf_counter()
        text, _ = run(options, *command, "--bits", bits, "--tokens", 1, **caches)
        seconds = time.perf_counter() - start
    if text != "The\n":
        raise RuntimeError(f'the answer begins with {text!r}, and not with "The"')
    record = {"device": device, "bits": bits, "seconds": seconds, "limit": FIRST_TOKEN_SECONDS}
    return record | {"met": seconds <= FIRST_TOKEN_SECONDS}
