"""The table of registers and occupancy in docs/contributing/gpu-checks.md."""

from __future__ import annotations

from pathlib import Path

from records import Kernel
from targets import TARGETS

PAGE = Path(__file__).parents[2] / "docs/contributing/gpu-checks.md"
BEGIN = "<!-- ci/compilers refresh writes from here -->\n"
END = "<!-- to here -->\n"


def cell(kernels: list[Kernel]) -> str:
    """The worst of a call's kernels that share a name."""
    usages = [(kernel, kernel.usage) for kernel in kernels if kernel.usage]
    if not usages:
        return ""
    registers = max(usage.registers for _, usage in usages)
    share = min(kernel.target.unit.occupancy(usage, kernel.items) for kernel, usage in usages)
    return f"{registers}, {share:.0%}"


def compilers() -> str:
    versions = dict.fromkeys(target.compiler.version for target in TARGETS.values())
    return f"Compiled by {', '.join(versions)}.\n"


def table_of(kernels: list[Kernel]) -> str:
    rows: dict[tuple[str, str], list[Kernel]] = {}
    for kernel in sorted(kernels, key=lambda kernel: kernel.case_number):
        rows.setdefault((kernel.case, kernel.name), []).append(kernel)
    lines = [f"| Call | Kernel | {' | '.join(TARGETS)} |", "|---|---|" + "--:|" * len(TARGETS)]
    for (case, name), row in rows.items():
        cells = [cell([k for k in row if k.target.chip == chip]) for chip in TARGETS]
        shown = name if name == "generated" else f"`{name}`"
        lines.append(f"| {case} | {shown} | {' | '.join(cells)} |")
    return "\n" + "\n".join(lines) + f"\n\n{compilers()}\n"


def refresh(kernels: list[Kernel]) -> None:
    page = PAGE.read_text()
    head, tail = page[: page.index(BEGIN)], page[page.index(END) :]
    PAGE.write_text(head + BEGIN + table_of(kernels) + tail)


def staleness(kernels: list[Kernel]) -> list[str]:
    page = PAGE.read_text()
    if BEGIN + table_of(kernels) + END in page:
        return []
    if "\nCompiled by " in page and compilers() not in page:
        print(f"Skipped: the table in {PAGE.name}, which other releases of the compilers made")
        return []
    return [f"The table in {PAGE.name} is out of date: run `ci/compilers refresh`."]
