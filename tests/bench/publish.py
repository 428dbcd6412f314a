"""Writes a complete run of ci/bench into docs/performance.md and docs/performance.svg."""

import argparse
import json
import sys
import textwrap
from pathlib import Path

import chart
from report import duration, row_title, table
from workers import Message

ROOT = Path(__file__).resolve().parents[2]
BEGIN, END = "<!-- begin results -->\n", "<!-- end results -->\n"
PARTS = ("peers", "rows", "sweeps", "python", "startup")


def missed_targets(row: Message, device: str) -> list[str]:
    targets = row["verdicts"].get(device, {}).get("targets", [])
    texts = [
        f"{target['ratio']:.2f}× {target['peer']} for {target['needed']:g}×"
        for target in targets
        if target["met"] is False
    ]
    figure = row["figures"].get(device, {})
    return texts + ([figure["note"]] if figure.get("note_missed") else [])


def times_table(results: Message) -> str:
    lines = []
    for row in results["rows"]:
        times = {who: figure["median"] for who, figure in row["figures"].items()}
        peer = min(times.keys() & results["peers"].keys(), key=times.__getitem__, default=None)
        cells = [f"{peer} {duration(times[peer])}" if peer else ""]
        for device in results["devices"]:
            text = duration(times[device]) if device in times else ""
            cells.append(f"**{text}**" if missed_targets(row, device) else text)
        if times:
            lines.append([row_title(row), *cells])
    for title, key in (("Start-up", "warm"), ("Start-up, empty caches", "cold")):
        cells = []
        for device in results["devices"]:
            figures = results["startup"][device]
            text = duration(figures[key])
            cells.append(f"**{text}**" if key == "warm" and not figures["met"] else text)
        lines.append([title, "", *cells])
    return table(["Workload", "Fastest peer", *(f"`{d}`" for d in results["devices"])], lines)


def verdicts(results: Message) -> list[str]:
    lines = [
        f"`{row['name']}` on `{device}` misses: {'; '.join(texts)}."
        for row in results["rows"]
        for device in results["devices"]
        if (texts := missed_targets(row, device))
    ]
    for claim in results["claims"]:
        held = sum(case["met"] for case in claim["cases"])
        lines.append(f"{claim['claim']}: true in {held} of {len(claim['cases'])} cases.")
    calls = [call for call in results["python"] if "met" in call]
    slow = [f"`{call['statement']}` ({call['cost']:.1f}×)" for call in calls if not call["met"]]
    lines.append(
        f"Of {len(calls)} small calls from Python, {len(calls) - len(slow)} take at most"
        f" {calls[0]['limit']}× NumPy's time{'; not ' if slow else ''}{', '.join(slow)}."
    )
    return lines


def section(results: Message) -> str:
    devices = [
        f"`{name}` is {about['product']}, with {about['units']} cores."
        for name, about in results["devices"].items()
    ]
    peers = [f"{name} {about['version']}".strip() for name, about in results["peers"].items()]
    setting = textwrap.fill(" ".join([*devices, f"The peers are {', '.join(peers)}."]), 100)
    items = (textwrap.fill(f"- {line}", 100, subsequent_indent="  ") for line in verdicts(results))
    return "\n\n".join([setting, times_table(results), "\n".join(items)]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "build/bench-results/results.json"
    parser.add_argument("results", nargs="?", type=Path, default=default)
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", help="the folder of the page")
    options = parser.parse_args()
    results = json.loads(options.results.read_text(encoding="utf-8"))
    picture = chart.svg(results)
    if results["small"] or results["failures"] or not picture or not all(map(results.get, PARTS)):
        sys.exit(
            "publish: the page takes a whole run, with peers, at full size and with no failure"
        )
    page = options.docs / "performance.md"
    before, rest = page.read_text(encoding="utf-8").split(BEGIN)
    after = rest.split(END)[1]
    page.write_text(f"{before}{BEGIN}\n{section(results)}\n{END}{after}", encoding="utf-8")
    page.with_suffix(".svg").write_text(picture, encoding="utf-8")


if __name__ == "__main__":
    main()
