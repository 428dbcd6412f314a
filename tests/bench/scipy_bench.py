"""Runs the cases of ferry.scipy beside SciPy and OpenCV, and judges their targets."""

import argparse

import numpy as np
import sweeps
from scipy_cases import ScipyCase
from sweep_families import SCIPY_CASES as CASES
from workers import Message, Worker, take_turns

PEERS = ("SciPy", "OpenCV")
ONE_THREAD = {"FERRY_THREADS": "1", "POCL_MAX_PTHREAD_COUNT": "1", "OPENCV_FOR_THREADS_NUM": "1"}
MOST_TIMES_CPU = 1.5
MOST_IMAGES = 2
MEMORY_SCALE = 10


def choose(names: list[str], one_thread: bool) -> list[str]:
    return [
        name
        for name, case in CASES.items()
        if case.one_thread == one_thread and (not names or {"scipy", f"scipy:{name}"} & set(names))
    ]


def difference(case: ScipyCase, who: str, reply: Message, reference: Message) -> str | None:
    allowed = case.opencv_error if who == "OpenCV" else case.error
    if allowed is None or reply["shape"] != reference["shape"]:
        return sweeps.difference(reply, reference)
    worst = np.abs(np.subtract(reply["got"], reference["expected"])).max()
    return None if worst <= allowed else f"a value is {worst:.3g} from SciPy's"


def measure(
    name: str, peers: list[Worker], devices: list[Worker], options: argparse.Namespace
) -> tuple[Message, list[str]]:
    case = CASES[name]
    size = case.trial_size if options.small else case.sizes[-1]
    loaded = {worker: worker.ask(f"scipy {size} {name}") for worker in [*peers, *devices]}
    reference = loaded[peers[0]]
    for worker, reply in list(loaded.items())[1:]:
        has_both = "got" in reply and "got" in reference
        if has_both and (problem := difference(case, worker.name, reply, reference)):
            loaded[worker] = {"error": problem}
    seconds = 0 if options.small else sweeps.SECONDS_A_TURN
    figures, failures = take_turns(loaded, options.rounds, seconds)
    for device in devices if case.is_filter else []:
        reply = device.ask(f"scipy_memory {MEMORY_SCALE * size} {name}")
        if "error" in reply:
            failures.append(f"{device.name}: {reply['error']}")
        elif device.name in figures:
            figures[device.name] |= reply
    record = {"name": name, "size": size, "figures": figures}
    return record, [f"scipy:{name} on {text}" for text in failures]


def judge(records: list[Message]) -> list[Message]:
    """For each claim, the cases that test it, and whether each holds."""
    claims: dict[str, list[Message]] = {
        "ferry.scipy on cpu meets its target beside SciPy": [],
        "It meets its target beside OpenCV": [],
        f"A driver takes at most {MOST_TIMES_CPU} times as long as cpu": [],
        f"A filter holds at most {MOST_IMAGES} images beside its result": [],
    }
    by_scipy, by_opencv, by_cpu, memory = claims.values()
    for record in records:
        case, figures = CASES[record["name"]], record["figures"]
        times = {who: figure["median"] for who, figure in figures.items()}
        for device in times.keys() - PEERS:
            about = {"name": record["name"], "size": record["size"], "device": device}
            for peer, target, cases in (
                ("SciPy", case.scipy_target, by_scipy),
                ("OpenCV", case.opencv_target, by_opencv),
            ):
                if device == "cpu" and peer in times and target:
                    ratio = times[peer] / times[device]
                    cases.append(about | {"value": ratio, "met": ratio >= target})
            if device != "cpu" and "cpu" in times:
                ratio = times[device] / times["cpu"]
                by_cpu.append(about | {"value": ratio, "met": ratio <= MOST_TIMES_CPU})
            if (images := figures[device].get("images")) is not None:
                memory.append(about | {"value": images, "met": images <= MOST_IMAGES})
    return [{"claim": claim, "cases": cases} for claim, cases in claims.items()]
