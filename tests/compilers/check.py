"""What ci/compilers runs; its head lists the commands."""

from __future__ import annotations

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import table
from limits import faults_of
from records import JOBS, Kernel, compile_all, empty_record, read_journal, record
from targets import TARGETS, Target

BUILD = Path(__file__).parents[2] / "build"
VERDICTS = BUILD / "compilers/verdicts"
PLANTED = {
    "SOUND": "",
    "MISTAKEN": "undeclared",
    "UNLINKED": "nowhere",
    "SPILLING": "it spills",
    "INDEXING": "scratch memory",
}


def described(kernel: Kernel, text: str) -> str:
    place = os.path.relpath(kernel.source)
    return f"{kernel.target.chip}: {kernel.name} of {kernel.case or 'a suite'} ({place}): {text}"


def kernels_of(command: list[str], name: str) -> tuple[list[Kernel], list[str]]:
    """Those that the command makes on each target when nothing is computed, and its failures."""
    kernels, failures = [], []
    for target in TARGETS.values():
        folder = empty_record(BUILD / "compilers" / name / target.chip)
        failures += record(command, target.dry_environment(BUILD), folder)
        kernels += read_journal(target, folder)
    compile_all(kernels, VERDICTS)
    return kernels, failures


def check_planted() -> list[str]:
    source = Path(__file__).with_name("planted.cl")
    kernels = [
        Kernel(target, source, [f"-D{case}", *target.least_options], case)
        for target in TARGETS.values()
        for case in PLANTED
    ]
    compile_all(kernels, VERDICTS)
    failures = []
    for kernel in kernels:
        expected, found = PLANTED[kernel.case], "; ".join(faults_of(kernel))
        if expected not in found or (found and not expected):
            failures.append(described(kernel, f"expected {expected!r}, and found {found!r}"))
    return failures


def check_hot(refreshes: bool) -> list[str]:
    made, failures = kernels_of([str(BUILD / "tests/compilers/hot_calls")], "hot")
    kernels = [kernel for kernel in made if kernel.items]
    print(f"{len(kernels)} hot kernels on {len(TARGETS)} targets")
    failures += [described(kernel, fault) for kernel in kernels for fault in faults_of(kernel)]
    if refreshes:
        table.refresh(kernels)
    return failures + table.staleness(kernels)


def record_suites(target: Target, suites: list[Path]) -> tuple[list[Kernel], list[str]]:
    folder = empty_record(BUILD / "compilers/all" / target.chip)

    def run(suite: Path) -> list[str]:
        return record([str(suite)], target.twin_environment(BUILD, suite.name), folder)

    with ThreadPoolExecutor(JOBS) as pool:
        runs = list(pool.map(run, suites))
    return read_journal(target, folder), [failure for run in runs for failure in run]


def check_all(names: list[str]) -> list[str]:
    """The test cuda.real_nvrtc does the same for NVIDIA's targets."""
    folder = BUILD / "tests/compilers"
    suites = [
        folder / f"twin_{name}" for name in names or (folder / "suites.txt").read_text().split()
    ]
    failures = []
    for target in (target for target in TARGETS.values() if target.machine):
        kernels, failed = record_suites(target, suites)
        print(f"{target.chip}: compiling {len(kernels)} kernels", flush=True)
        compile_all(kernels, VERDICTS)
        failures += failed if kernels else [*failed, f"{target.chip}: no kernel was recorded"]
        failures += [described(kernel, kernel.error) for kernel in kernels if not kernel.usage]
    return failures


def show(command: list[str]) -> list[str]:
    kernels, failures = kernels_of(command, "shown")
    for kernel in kernels:
        print(described(kernel, f"{kernel.usage or kernel.error}"))
    return failures


def main(command: str, *rest: str) -> int:
    if command == "hot":
        failures = check_planted() + check_hot(refreshes=False)
    elif command == "refresh":
        failures = check_hot(refreshes=True)
    elif command == "all":
        failures = check_all(list(rest))
    else:
        failures = show(list(rest))
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
