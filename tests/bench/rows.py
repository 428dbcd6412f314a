"""Measures the rows of src/cli/bench/rows/ beside their peers, and holds them to their targets."""

import argparse
import json
import tempfile
from pathlib import Path

from workers import Message, Worker, take_turns

SECONDS_A_TURN = 0.15
# The rows whose fastest figure, by anyone, stands for what the machine can do.
BANDWIDTH_ROW = "copy"
ARITHMETIC_ROWS = {"f64": "matmul_f64", "c128": "matmul_f64"}
DEFAULT_ARITHMETIC_ROW = "matmul_f32"


def choose(rows: list[Message], names: list[str], kinds: set[str]) -> list[Message]:
    """The named rows and groups, each after the rows that its targets compare it with."""
    by_name = {row["name"]: row for row in rows}
    chosen = {}
    for row in rows:
        if not names or row["name"] in names or row["group"] in names:
            for target in row["targets"]:
                other = BANDWIDTH_ROW if target["peers"] == "bandwidth" else None
                other = target["peers"][4:] if target["peers"].startswith("row:") else other
                if other and any(target[kind] for kind in kinds):
                    chosen[other] = by_name[other]
            chosen[row["name"]] = row
    return list(chosen.values())


def measure(
    row: Message, devices: list[Worker], peers: list[Worker], options: argparse.Namespace
) -> tuple[Message, list[str]]:
    """The peers get the inputs and the reference of the first device that has the row."""
    loaded: dict[Worker, Message] = {}
    job: Message = {}
    with tempfile.TemporaryDirectory(prefix="ferry-bench-") as folder:
        for device in devices:
            reply = loaded[device] = device.ask(f"load {row['name']} {'' if job else folder}")
            if "shape" in reply and job and reply["shape"] != job["shape"]:
                loaded[device] = {"absent": "its memory is too small for the others' sizes"}
            job = job or (reply if "shape" in reply else {})
        Path(folder, "row.json").write_text(json.dumps(row | job))
        for peer in peers:
            if job and row["name"] in peer.about["rows"]:
                loaded[peer] = peer.ask(f"load {row['name']} {folder}")
    figures, failures = take_turns(loaded, options.rounds, 0 if options.small else SECONDS_A_TURN)
    record = row | {key: job.get(key) for key in ("shape", "bytes", "operations")}
    record["absent"] = {w.name: reply["absent"] for w, reply in loaded.items() if "absent" in reply}
    return record | {"figures": figures}, [f"{row['name']} on {text}" for text in failures]


class Judge:
    """Adds ratios, shares of the peak and verdicts to the rows of a run's results."""

    def __init__(self, results: Message) -> None:
        self.devices: dict[str, Message] = results["devices"]
        self.peers: dict[str, Message] = results["peers"]
        self.rows = {row["name"]: row for row in results["rows"]}

    def medians(self, row: Message, among: dict[str, Message], place: str) -> dict[str, float]:
        return {
            who: figure["median"]
            for who, figure in row["figures"].items()
            if who in among and among[who]["place"] == place
        }

    def peak(self, name: str, amount: str, place: str) -> float | None:
        row = self.rows.get(name)
        times = self.medians(row, self.devices | self.peers, place) if row else {}
        return row[amount] / min(times.values()) if row and times else None

    def seconds_at_peak(self, row: Message, place: str) -> float | None:
        amount, name = "bytes", BANDWIDTH_ROW
        if row["operations"]:
            amount, name = "operations", ARITHMETIC_ROWS.get(row["dtype"], DEFAULT_ARITHMETIC_ROW)
        peak = self.peak(name, amount, place)
        return row[amount] / peak if peak and row[amount] else None

    def rival(self, row: Message, peers: str, device: str) -> tuple[str, float | None]:
        """Who a target's `peers` comes down to, and their time if it was measured."""
        place = self.devices[device]["place"]
        if peers == "bandwidth":
            return "the fastest copy", self.seconds_at_peak(row, place)
        if peers.startswith("seconds:"):
            return f"{peers[8:]} s", float(peers[8:])
        if peers.startswith("row:"):
            figures = self.rows[peers[4:]]["figures"] if peers[4:] in self.rows else {}
            return peers[4:], figures.get(device, {}).get("median")
        times = {
            who: seconds
            for who, seconds in self.medians(row, self.peers, place).items()
            if peers == "all" or self.peers[who]["library"] in peers.split()
        }
        return min(times.items(), key=lambda item: item[1]) if times else (peers, None)

    def verdict(self, row: Message, device: str) -> Message:
        own = row["figures"][device]["median"]
        kind = self.devices[device]["kind"]

        def against(peers: str) -> Message:
            who, seconds = self.rival(row, peers, device)
            return {"peer": who, "ratio": seconds / own if seconds else None}

        targets = [against(t["peers"]) | {"needed": t[kind]} for t in row["targets"] if t[kind]]
        for target in targets:
            target["met"] = target["ratio"] >= target["needed"] if target["ratio"] else None
        at_peak = self.seconds_at_peak(row, self.devices[device]["place"])
        return against("all") | {"share": at_peak / own if at_peak else None, "targets": targets}

    def judge(self) -> None:
        for row in self.rows.values():
            row["verdicts"] = {d: self.verdict(row, d) for d in self.devices if d in row["figures"]}
