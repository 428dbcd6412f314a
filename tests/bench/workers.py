"""Each library and each of Ferry's devices has a process, which is stopped between its turns.

Thread pools spin for a while after their work, and would take cores from whoever is timed next.
"""

import argparse
import contextlib
import json
import os
import signal
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

Message = dict[str, Any]

# Nobody gets a further turn at a row after this many seconds of timing.
SECONDS_A_ROW = 1.5
# A peer this many times slower than the fastest needs no exact figure.
FAR_BEHIND = 2
FEWEST_CALLS = 3
# The limits that glibc's malloc reaches in a long-lived process. With those of a new one, a peer
# would fault in fresh pages for each temporary, or not, according to which rows came before.
WARM_MALLOC = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


class Worker:
    def __init__(self, name: str, command: list[str], settings: dict[str, str]) -> None:
        self.name = name
        self.command = command
        self.settings = settings
        self.place = "cpu"
        self.is_ferry = False
        self.about = self.start()

    def start(self) -> Message:
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **self.settings},
        )
        RUNNING.add(self)
        return self.receive()

    def receive(self) -> Message:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            return {"error": f"the process ended with status {self.process.wait()}"}
        self.process.send_signal(signal.SIGSTOP)
        reply: Message = json.loads(line)
        return reply

    def ask(self, request: str) -> Message:
        # A crash costs one row, not the rest of the run.
        if self.process.poll() is not None:
            self.close()
            self.start()
        assert self.process.stdin
        self.process.send_signal(signal.SIGCONT)
        try:
            print(request, file=self.process.stdin, flush=True)
        except BrokenPipeError:
            return {"error": f"the process ended with status {self.process.wait()}"}
        return self.receive()

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError), self.process:
            self.process.kill()
        RUNNING.discard(self)


RUNNING: set[Worker] = set()


def close_all() -> None:
    for worker in list(RUNNING):
        worker.close()


def start_ferry(device: str, options: argparse.Namespace) -> Worker:
    command = [str(options.build / "tests/bench/bench_worker"), device]
    command += ["--small"] if options.small else []
    command += ["--spoil"] if options.spoil == device else []
    worker = Worker(device, command, {})
    worker.is_ferry = True
    worker.place = "gpu" if worker.about.get("kind") == "gpu" else "cpu"
    return worker


def start_library(library: str, place: str, options: argparse.Namespace, **settings: str) -> Worker:
    """`place` is "cpu" or "gpu", or for Ferry's binding a device."""
    is_ferry = library == "Ferry"
    name = place if is_ferry else library if place == "cpu" else f"{library} (GPU)"
    python = os.environ.get("FERRY_TORCH_PYTHON") if library == "PyTorch" else None
    command = [python or sys.executable, str(Path(__file__).with_name("library_worker.py"))]
    command += [library, place, *(["--spoil"] if options.spoil == name else [])]
    path = {"PYTHONPATH": str(options.build / "python")} if is_ferry else {}
    worker = Worker(name, command, WARM_MALLOC | path | settings)
    worker.is_ferry, worker.place = is_ferry, place
    return worker


def summarise(times: list[float]) -> Message:
    """The spread is the distance between the quartiles, as a share of the median."""
    ordered, median = sorted(times), statistics.median(times)
    spread = (ordered[len(times) * 3 // 4] - ordered[len(times) // 4]) / median
    return {"median": median, "spread": spread if len(times) > 1 else None, "runs": len(times)}


def needs_turn(worker: Worker, times: dict[Worker, list[float]], seconds: float) -> bool:
    own = times[worker]
    if not own:
        return True
    # One call can be slow by chance, as when the system is short of fresh pages.
    if len(own) < FEWEST_CALLS and sum(own) < SECONDS_A_ROW:
        return True
    rivals = [t for w, t in times.items() if t and not w.is_ferry and w.place == worker.place]
    if not worker.is_ferry and min(own) > max(seconds, FAR_BEHIND * min(map(min, rivals))):
        return False
    return sum(own) < SECONDS_A_ROW


def take_turns(
    loaded: dict[Worker, Message], rounds: int, seconds: float
) -> tuple[dict[str, Message], list[str]]:
    """Times the workers whose replies to a load are given. Returns figures and failures."""
    failures = [f"{w.name}: {reply['error']}" for w, reply in loaded.items() if "error" in reply]
    times: dict[Worker, list[float]] = {w: [] for w, reply in loaded.items() if "first" in reply}
    for worker in times:
        # So long a call gains nothing from being warm, unless it compiled.
        if loaded[worker]["first"] > SECONDS_A_ROW and not worker.about.get("compiles", True):
            times[worker].append(loaded[worker]["first"])
    notes: dict[Worker, Message] = {}
    for _ in range(rounds):
        for worker in list(times):
            if not needs_turn(worker, times, seconds):
                continue
            reply = worker.ask(f"time {seconds}")
            if "error" in reply:
                failures.append(f"{worker.name}: {reply['error']}")
                del times[worker]
            else:
                times[worker] += reply.pop("times")
                notes[worker] = reply if reply.get("note") else {}
    for worker in loaded:
        worker.ask("drop")
    figures = {
        worker.name: {**summarise(own), "first": loaded[worker]["first"], **notes.get(worker, {})}
        for worker, own in times.items()
    }
    return figures, failures
