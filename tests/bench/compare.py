"""Times Ferry and its peers in turns, checks every result, and holds Ferry to its targets."""

import argparse
import itertools
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import chart
import models
import report
import rows
import scipy_bench
import small_calls
import startup
import sweep_families
import sweeps
import workers
from libraries import PEERS
from workers import Message, Worker

SMALL_SWEEP = 2_000
BEGAN = time.monotonic()


def progress(text: str) -> None:
    print(f"[{time.monotonic() - BEGAN:4.0f} s] {text}", file=sys.stderr, flush=True)


def tell(title: str, record: Message, failures: list[str], results: Message) -> None:
    times = (f"{who} {report.timing(figure)}" for who, figure in record["figures"].items())
    progress(f"{title}: {', '.join(times) or 'no figures'}")
    for failure in failures:
        progress(f"FAILED: {failure}")
    results["failures"] += failures


def every_device(build: Path) -> list[str]:
    command = [str(build / "ferry"), "devices", "--json"]
    listing = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return [device["device"] for device in listing["devices"] if not device["problem"]]


def is_working(worker: Worker, results: Message, needed: bool) -> bool:
    problem = worker.about.get("error") or worker.about.get("absent")
    if problem and (needed or "error" in worker.about):
        results["failures"].append(f"{worker.name} did not start: {problem}")
    if problem:
        progress(f"{worker.name} is left out: {problem}")
        worker.close()
    return not problem


def start_peers(results: Message, options: argparse.Namespace) -> list[Worker]:
    places = {about["place"] for about in results["devices"].values()}
    peers = []
    for library in PEERS:
        for place in sorted(library.places & places):
            if options.peer and library.name not in options.peer:
                continue
            worker = workers.start_library(library.name, place, options)
            if is_working(worker, results, needed=bool(options.peer)):
                peers.append(worker)
                about = {"library": library.name, "version": worker.about["version"]}
                results["peers"][worker.name] = about | {"place": place}
    return peers


def run_rows(devices: list[Worker], results: Message, options: argparse.Namespace) -> None:
    kinds = {device.about["kind"] for device in devices}
    chosen = rows.choose(devices[0].about["rows"], options.names, kinds)
    peers = start_peers(results, options) if chosen else []
    for index, row in enumerate(chosen, 1):
        record, failures = rows.measure(row, devices, peers, options)
        results["rows"].append(record)
        tell(f"{index}/{len(chosen)} {row['name']}", record, failures, results)
        rows.Judge(results).judge()
        # Even a run that is killed leaves what it has measured.
        write_files(results, options.output)


def run_sweeps(results: Message, options: argparse.Namespace) -> None:
    largest = SMALL_SWEEP if options.small else int(options.largest)
    chosen = sweeps.choose(options.names, largest, options.small)
    if not chosen:
        return
    numpy = workers.start_library("NumPy", "cpu", options)
    devices = [workers.start_library("Ferry", name, options) for name in options.device or ["cpu"]]
    if not all(is_working(worker, results, needed=True) for worker in [numpy, *devices]):
        return
    for index, (name, size) in enumerate(chosen, 1):
        record, failures = sweeps.measure(name, size, numpy, devices, options)
        results["sweeps"].append(record)
        title = f"{index}/{len(chosen)} sweep:{name} at {report.count(size)}"
        tell(title, record, failures, results)


def run_scipy(results: Message, options: argparse.Namespace) -> None:
    for settings in ({}, scipy_bench.ONE_THREAD):
        chosen = scipy_bench.choose(options.names, one_thread=bool(settings))
        if not chosen:
            continue
        places = [(name, "cpu") for name in scipy_bench.PEERS]
        places += [("Ferry", name) for name in results["devices"]]
        scipy, opencv, *devices = (
            workers.start_library(name, place, options, FERRY_COMPILE="always", **settings)
            for name, place in places
        )
        if not all(is_working(worker, results, needed=True) for worker in [scipy, *devices]):
            return
        peers = [scipy, opencv] if is_working(opencv, results, needed=False) else [scipy]
        for name in chosen:
            record, failures = scipy_bench.measure(name, peers, devices, options)
            results["scipy"].append(record)
            tell(f"scipy:{name}", record, failures, results)
        workers.close_all()


def run_small_calls(results: Message, options: argparse.Namespace) -> None:
    if "cpu" not in results["devices"] or (options.names and "python" not in options.names):
        return
    numpy, ferry = (workers.start_library(name, "cpu", options) for name in ("NumPy", "Ferry"))
    if not all(is_working(worker, results, needed=True) for worker in (numpy, ferry)):
        return
    for statement in small_calls.STATEMENTS:
        record, failures = small_calls.measure(statement, numpy, ferry, options)
        results["python"].append(record)
        tell(statement, record, failures, results)


def run_startup(results: Message, options: argparse.Namespace) -> None:
    if options.names and "startup" not in options.names:
        return
    for device, about in results["devices"].items():
        progress(f"start-up on {device}")
        try:
            results["startup"][device] = startup.measure(device, about["kind"] == "host", options)
        except RuntimeError as error:
            results["failures"].append(f"start-up on {device}: {error}")


def run_models(results: Message, options: argparse.Namespace) -> None:
    for name in models.choose(options.names):
        if not models.folder().is_dir():
            progress(f"{name} is left out: there is no {models.folder()}")
            results["failures"] += [f"{name}: there is no model"] if options.names else []
            continue
        progress(name)
        try:
            if name not in models.BITS:
                for device, bits in itertools.product(results["devices"], models.BITS.values()):
                    results["first_tokens"].append(models.first_token(device, bits, options))
            elif cpu := results["devices"].get("cpu"):
                results["models"].append(models.measure(models.BITS[name], cpu["units"], options))
        except (OSError, RuntimeError) as error:
            results["failures"].append(f"{name}: {error}")


def known_names(listed: list[Message]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for row in listed:
        groups.setdefault(row["group"], []).append(row["name"])
    groups["rows"] = list(groups)
    for family, cases in sweep_families.FAMILIES.items():
        groups[f"sweep:{family}"] = [f"sweep:{name}" for name in cases]
    return groups | {
        "sweeps": [f"sweep:{family}" for family in sweep_families.FAMILIES],
        "scipy": [f"scipy:{name}" for name in sweep_families.SCIPY_CASES],
        "python": [],
        "startup": [],
        "models": models.NAMES,
    }


def run(results: Message, options: argparse.Namespace) -> None:
    devices = [
        workers.start_ferry(name, options) for name in options.device or every_device(options.build)
    ]
    if not all(is_working(device, results, needed=True) for device in devices):
        sys.exit(2)
    groups = known_names(devices[0].about["rows"])
    if options.list:
        print("\n".join(f"{group}: {' '.join(names)}" for group, names in groups.items()))
        sys.exit(0)
    unknown = (
        set(options.names) - set(groups) - {name for names in groups.values() for name in names}
    )
    if unknown:
        progress(f"There is no {', '.join(sorted(unknown))}; --list gives the names.")
        sys.exit(2)
    options.names += groups["rows"] if "rows" in options.names else []
    for device in devices:
        about = {key: device.about[key] for key in ("kind", "product", "units", "version")}
        results["devices"][device.name] = about | {"place": device.place}
    run_rows(devices, results, options)
    for part in (run_sweeps, run_scipy, run_small_calls, run_startup, run_models):
        workers.close_all()
        part(results, options)


def write_files(results: Message, folder: Path) -> None:
    results["claims"] = sweeps.judge(results["sweeps"])
    results["scipy_claims"] = scipy_bench.judge(results["scipy"])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    (folder / "results.md").write_text(report.markdown(results), encoding="utf-8")
    (folder / "chart.svg").unlink(missing_ok=True)
    if picture := chart.svg(results):
        (folder / "chart.svg").write_text(picture, encoding="utf-8")


def positive(text: str) -> int:
    if not 1 <= float(text) < 1e18:
        raise argparse.ArgumentTypeError(f"{text} is not a count of at least 1")
    return int(float(text))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help="any that --list prints; all by default")
    add("--list", action="store_true", help="print the names")
    add("--device", action="append", help="in place of every device (sweeps: cpu); repeatable")
    add(
        "--peer",
        action="append",
        choices=[p.name for p in PEERS],
        help="in place of all; repeatable",
    )
    add("--rounds", type=positive, default=3, help="the most turns that each gets at a row")
    add("--largest", type=positive, default=10**9, help="the most elements in a sweep, such as 1e7")
    add("--small", action="store_true", help="tiny sizes, to try the set-up")
    add("--output", type=Path, help="the folder for the results; build/bench-results by default")
    add(
        "--spoil",
        metavar="WHO",
        help="make a device's or a peer's results wrong, to try the checks",
    )
    add("--build", type=Path, default=Path("build"), help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    options.build = options.build.resolve()
    options.output = options.output or options.build / "bench-results"
    return options


def main() -> int:
    options = parse_options()
    # Stopped workers cannot notice that their parent has gone.
    for ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    results: Message = {"small": options.small, "devices": {}, "peers": {}, "startup": {}}
    results |= {"rows": [], "sweeps": [], "scipy": [], "python": [], "failures": []}
    results |= {"claims": [], "scipy_claims": [], "models": [], "first_tokens": []}
    try:
        run(results, options)
    finally:
        workers.close_all()
        if results["devices"]:
            write_files(results, options.output)
    print(report.markdown(results))
    progress(f"The results are in {options.output}")
    return 1 if results["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
