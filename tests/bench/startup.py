"""The time from the start of a process to its first result."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time

from workers import Message

RUNS = 9
HOST_LIMIT = 0.005
LIMIT_AFTER_OPENING = 0.050
RIGHT_ANSWER = "2 5 10 17\n"
DRIVER_CACHES = ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR")


def time_program(command: list[str], settings: dict[str, str], answer: str | None) -> float:
    """From just before the process is made until its line arrives."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as process:
        assert process.stdout
        line = process.stdout.readline()
        seconds = time.perf_counter() - start
    if process.returncode != 0 or (answer and line != answer):
        raise RuntimeError(f"it printed {line!r} and ended with status {process.returncode}")
    return seconds


def measure(device: str, is_host: bool, options: argparse.Namespace) -> Message:
    """The first run finds Ferry's cache and the driver's empty, and fills them for the rest."""
    command = [str(options.build / "tests/bench/bench_startup"), device]
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as folder:
        settings = {**os.environ, "FERRY_CACHE": "1"}
        settings |= {name: f"{folder}/{name}" for name in ("FERRY_CACHE_DIR", *DRIVER_CACHES)}
        cold = time_program(command, settings, RIGHT_ANSWER)
        openings, results = [], []
        for _ in range(1 if options.small else RUNS):
            openings.append(time_program([*command, "open"], settings, None))
            results.append(time_program(command, settings, RIGHT_ANSWER))
    opening, warm = statistics.median(openings), statistics.median(results)
    limit = HOST_LIMIT if is_host else opening + LIMIT_AFTER_OPENING
    return {"cold": cold, "opening": opening, "warm": warm, "limit": limit, "met": warm <= limit}
