"""Runs the sweeps' cases beside NumPy, and judges the three claims about them."""

import argparse
import os

import numpy as np
from sweep_cases import TOLERANCES
from sweep_families import CASES, FAMILIES
from workers import Message, Worker, take_turns

SECONDS_A_TURN = 0.015
NEVER_SLOWER_FROM = 100_000
OUT_OF_CACHE_FROM = 50_000_000
MOST_FOR_TEN_TIMES = 12
# Both sides hold inputs and results at once, and NumPy its temporaries too.
BYTES_AN_ELEMENT = 32


def choose(names: list[str], largest: int, is_small: bool) -> list[tuple[str, int]]:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    largest = min(largest, memory // BYTES_AN_ELEMENT)
    return [
        (name, size)
        for family, cases in FAMILIES.items()
        for name, case in cases.items()
        if not names or {"sweeps", f"sweep:{family}", f"sweep:{name}"} & set(names)
        for size in [each for each in case.sizes if each <= largest] or [case.trial_size] * is_small
    ]


def difference(reply: Message, reference: Message) -> str | None:
    if (reply["shape"], reply["dtype"]) != (reference["shape"], reference["dtype"]):
        return f"the result is {reply['dtype']} {reply['shape']}, unlike NumPy's"
    got, expected = np.array(reply["got"]), np.array(reference["expected"])
    tolerance = reply["tolerance"] or TOLERANCES.get(reply["dtype"], 0)
    # The inputs are about 1, and so is the rounding error of a difference of them.
    right = abs(got - expected) <= tolerance * (abs(expected) + 1)
    worst = int(np.argmin(right))
    return (
        None if right.all() else f"a value is {got[worst]:.9g} and should be {expected[worst]:.9g}"
    )


def measure(
    name: str, size: int, numpy: Worker, devices: list[Worker], options: argparse.Namespace
) -> tuple[Message, list[str]]:
    loaded = {worker: worker.ask(f"case {size} {name}") for worker in [numpy, *devices]}
    memory = {}
    for device in devices:
        reply = loaded[device]
        if "got" in reply and "got" in loaded[numpy]:
            memory[device.name] = {key: reply[key] for key in ("allocated", "bytes")}
            if problem := difference(reply, loaded[numpy]):
                loaded[device] = {"error": problem}
    figures, failures = take_turns(loaded, options.rounds, 0 if options.small else SECONDS_A_TURN)
    for who, figure in figures.items():
        if who != "NumPy" and "NumPy" in figures:
            figure |= {"ratio": figures["NumPy"]["median"] / figure["median"], **memory[who]}
    record = {"name": name, "size": size, "figures": figures}
    return record, [f"sweep:{name} at {size} on {text}" for text in failures]


def block_bytes(needed: int) -> float:
    """The most that the memory pool rounds a request up to."""
    return needed + min(needed / 4, 4 << 20) + 4096


def judge(records: list[Message]) -> list[Message]:
    """For each claim, the cases that test it, and whether each holds."""
    speed, scaling, memory = [], [], []
    figures = {
        (record["name"], record["size"], device): figure
        for record in records
        for device, figure in record["figures"].items()
        if "ratio" in figure
    }
    for (name, size, device), figure in figures.items():
        case = {"name": name, "size": size, "device": device}
        if device == "cpu" and size >= NEVER_SLOWER_FROM:
            speed.append(case | {"value": figure["ratio"], "met": figure["ratio"] >= 1})
        if size >= OUT_OF_CACHE_FROM and (larger := figures.get((name, 10 * size, device))):
            growth = larger["median"] / figure["median"]
            scaling.append(case | {"value": growth, "met": growth <= MOST_FOR_TEN_TIMES})
        if CASES[name].fused:
            met = figure["allocated"] <= block_bytes(figure["bytes"])
            memory.append(case | {"value": figure["allocated"] / figure["bytes"], "met": met})
    return [
        {"claim": "From 100 K elements up, no case on cpu is slower than NumPy", "cases": speed},
        {
            "claim": "Out of cache, ten times the data takes at most 12 times as long",
            "cases": scaling,
        },
        {"claim": "A fused expression allocates only its result", "cases": memory},
    ]
