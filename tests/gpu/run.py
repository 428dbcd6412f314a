"""The part of ci/gpu after the build: finds the GPUs, runs everything, and prints the table."""

import argparse
import contextlib
import ctypes
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NVIDIA_OPENCL = "libnvidia-opencl.so.1"
SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")
SHARE_FOR_TESTS = 0.55

Table = dict[str, dict[str, str]]


@dataclass
class Outcome:
    status: int | None  # None if time ran out
    log: Path

    def summary(self) -> str:
        if self.status is None:
            return "OUT OF TIME"
        if self.status != 0:
            return "FAILED"
        skips = re.findall(r"^Skipped: | skipped(?:, no fp64)?$", self.text(), re.MULTILINE)
        return f"ok, {len(skips)} skipped" if skips else "ok"

    def text(self) -> str:
        return self.log.read_text(errors="replace")


def run(command: list[str], settings: dict[str, str], log: Path, deadline: float) -> Outcome:
    """Runs a program, and ends it and its children at the deadline."""
    with log.open("w") as output:
        if time.monotonic() >= deadline:
            return Outcome(None, log)
        process = subprocess.Popen(
            command,
            env={**os.environ, **settings},
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            return Outcome(process.wait(deadline - time.monotonic()), log)
        except subprocess.TimeoutExpired:
            return Outcome(None, log)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def offer_nvidia_opencl(folder: Path) -> None:
    """Containers often have NVIDIA's OpenCL driver, but not the file that tells the loader."""
    known = sorted(SYSTEM_VENDORS.glob("*.icd"))
    if "OCL_ICD_VENDORS" in os.environ or any("nvidia" in icd.read_text() for icd in known):
        return
    try:
        ctypes.CDLL(NVIDIA_OPENCL)
    except OSError:
        return
    folder.mkdir()
    for icd in known:
        shutil.copy(icd, folder)
    (folder / "nvidia.icd").write_text(NVIDIA_OPENCL + "\n")
    os.environ["OCL_ICD_VENDORS"] = f"{folder}/"
    print(f"The system has no ICD file for NVIDIA; using {folder}")


def find_gpus(ferry: str) -> list[str]:
    """A card appears once for each driver that serves it."""
    listing = subprocess.run([ferry, "devices", "--json"], stdout=subprocess.PIPE, check=True)
    devices = json.loads(listing.stdout)["devices"]
    return [device["device"] for device in devices if device["is_gpu"] and not device["problem"]]


def run_tests(options: argparse.Namespace, deadline: float) -> tuple[Table, list[Outcome]]:
    suites = options.suite or (options.build / "tests/gpu/suites.txt").read_text().strip().split(
        ";"
    )
    devices = options.device
    jobs = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for name in ["selftest", *suites]:
            for index, device in enumerate(devices):
                second = devices[(index + 1) % len(devices)] if len(devices) > 1 else "cpu"
                settings = {"FERRY_TEST_DEVICE": device, "FERRY_TEST_SECOND_DEVICE": second}
                if name.endswith("-compiled"):
                    settings["FERRY_COMPILE"] = "always"
                command = [str(options.build / f"tests/each_{name.removesuffix('-compiled')}")]
                if name == "selftest":
                    command = [str(options.build / "ferry"), "selftest", device]
                log = options.logs / f"{name}.{device.replace(':', '-')}.txt"
                jobs[name, device] = pool.submit(run, command, settings, log, deadline)
    table: Table = {}
    for (name, device), job in jobs.items():
        table.setdefault(f"test {name}", {})[device] = job.result().summary()
    return table, [job.result() for job in jobs.values()]


def timing_row(row: dict[str, Any]) -> dict[str, str]:
    cells = {}
    for who, figure in row["figures"].items():
        seconds, verdict = figure["median"], row["verdicts"].get(who, {})
        parts = [f"{seconds * 1e3:.2f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} us"]
        parts += [f"{verdict['ratio']:.2f}x"] if verdict.get("ratio") else []
        parts += [f"{verdict['share']:.0%} of peak"] if verdict.get("share") else []
        parts += ["missed"] if any(t["met"] is False for t in verdict.get("targets", [])) else []
        cells[who] = ", ".join(parts)
    return cells


def run_benchmarks(options: argparse.Namespace, deadline: float) -> tuple[Table, Outcome]:
    command = [sys.executable, str(Path(__file__).parent.parent / "bench/compare.py"), "rows"]
    command += ["--build", str(options.build), "--output", str(options.logs), "--rounds", "1"]
    command += ["--small"] if options.small else []
    for device in options.device:
        command += ["--device", device]
    outcome = run(command, {}, options.logs / "benchmarks.txt", deadline)
    results = options.logs / "results.json"
    rows = json.loads(results.read_text())["rows"] if results.exists() else []
    table = {row["name"]: timing_row(row) for row in rows if row["figures"]}
    table["benchmarks"] = dict.fromkeys(options.device, outcome.summary())
    return table, outcome


def print_table(table: Table) -> None:
    columns = list(dict.fromkeys(who for row in table.values() for who in row))
    lines = [["", *columns]]
    lines += [[name, *(row.get(who, "") for who in columns)] for name, row in table.items()]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/gpu [--prefix FOLDER]", description=__doc__)
    parser.add_argument("--device", action="append", help="in place of every GPU; repeatable")
    parser.add_argument("--suite", action="append", help="in place of every suite; repeatable")
    parser.add_argument("--small", action="store_true", help="tiny benchmarks, to try the set-up")
    parser.add_argument("--seconds", type=float, default=470, help="the limit, build included")
    parser.add_argument("--logs", type=Path, help="where to make the folder of logs")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--jobs", type=int, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--spent", type=float, default=0, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.logs = (options.logs or options.build).resolve() / "gpu-logs"
    return options


def main() -> int:
    options = parse_options()
    start = time.monotonic()
    available = options.seconds - options.spent
    shutil.rmtree(options.logs, ignore_errors=True)
    options.logs.mkdir(parents=True)
    os.environ.setdefault("FERRY_CACHE_DIR", str(options.build.resolve() / "test-cache"))
    # The C programs look for pip's libraries where `import ferry` would in this Python.
    os.environ.setdefault("FERRY_PACKAGE_PATH", os.pathsep.join(sys.path))
    offer_nvidia_opencl(options.logs / "vendors")
    ferry = str(options.build / "ferry")
    print(run([ferry, "devices"], {}, options.logs / "devices.txt", start + 60).text(), flush=True)
    options.device = options.device or find_gpus(ferry)
    if not options.device:
        sys.exit("ci/gpu: there is no usable GPU. --device names any other device.")

    # The benchmarks come afterwards, to have the cards to themselves.
    table, outcomes = run_tests(options, start + SHARE_FOR_TESTS * available)
    timings, benchmarks = run_benchmarks(options, start + available)
    failures = [outcome for outcome in [*outcomes, benchmarks] if outcome.status != 0]
    for failure in failures:
        lines = [
            line for line in failure.text().splitlines() if not re.match(r"\[ +(RUN|OK) ", line)
        ]
        print(f"{failure.summary()}: {failure.log}", *lines[-12:], "", sep="\n    ")
    print(f"{options.spent + time.monotonic() - start:.0f} s in all; logs are in {options.logs}")
    print("A ratio is the fastest peer's time over Ferry's. Peers run on their first GPU.\n")
    print_table(table | timings)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
