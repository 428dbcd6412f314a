"""Checks that no folder uses one above it, by an include or by a symbol.

Usage: ci/layers.py BUILD, where BUILD holds the object files and compile_commands.json.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FAMILIES = ["basic", "sort", "index", "shape", "statistics"]
FAMILIES += ["matmul", "linalg", "random", "fft", "conv", "nn", "image", "signal", "sparse"]

# From the bottom up. A folder may use itself and those on earlier lines. It includes its
# subfolders, unless they are listed; `*` stands for each subfolder, as a folder of its own.
LAYERS = [
    ["include"],
    ["kernels"],
    ["src/base"],
    ["src/platform"],
    ["src/trace"],
    ["src/device"],
    ["src/kernel"],
    ["src/codegen"],
    ["src/fusion"],
    ["backends"],
    ["backends/*"],
    ["src/registry"],
    ["src/tensor"],
    *([f"{root}/{family}"] for family in FAMILIES for root in ("kernels", "src/ops")),
    ["src/io", "src/interop", "src/user", "src/parallel"],
    ["src/runtime"],
    ["mpi"],
    ["src/cli", "python", "examples"],
]
HEIGHTS = {folder: height for height, line in enumerate(LAYERS) for folder in line}

# These see only the public headers, the functions that those declare, and the folders named here.
# The command borrows the clock and the handling of text, and would otherwise need its own.
CLIENTS = {"src/cli": ["src/base", "src/platform"], "python": [], "mpi": [], "examples": []}

ROOTS = ["src", "kernels", "backends", "include"]


def folder_of(path: Path) -> tuple[str, int] | None:
    """The listed folder that holds a file, and its height."""
    for parent in path.parents:
        name = parent.as_posix()
        for pattern in (name, f"{parent.parent.as_posix()}/*"):
            if pattern in HEIGHTS:
                return name, HEIGHTS[pattern]
    return None


def may_use(user: Path, used: Path, *, is_public: bool) -> bool:
    ours, theirs = folder_of(user), folder_of(used)
    if ours is None or theirs is None or ours == theirs:
        return True
    if ours[0] in CLIENTS and not is_public:
        return theirs[0] in CLIENTS[ours[0]]
    return theirs[1] < ours[1]


def source_faults(project: Path) -> Iterator[str]:
    for top in {*ROOTS, *CLIENTS}:
        for file in (project / top).rglob("*"):
            if file.suffix not in (".c", ".h", ".cl"):
                continue
            path = file.relative_to(project)
            if folder_of(path) is None:
                yield f"{path.parent}/ has no place in LAYERS"
            text = file.read_text(encoding="utf-8")
            for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
                places = [file.parent / name, *(project / root / name for root in ROOTS)]
                found = next((place.resolve() for place in places if place.is_file()), None)
                used = found.relative_to(project) if found else path
                if not may_use(path, used, is_public=used.parts[0] == "include"):
                    yield f"{path} includes {used}"


def objects(project: Path, build: Path) -> Iterator[tuple[Path, Path]]:
    """The project's own sources, each with an object file made of it."""
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["directory"], entry["file"]).resolve()
        output = re.search(r" -o (\S+)", entry["command"])
        if output and source.is_relative_to(project) and folder_of(source.relative_to(project)):
            yield source.relative_to(project), Path(entry["directory"], output[1])


def symbol_faults(project: Path, build: Path) -> Iterator[str]:
    homes: dict[str, Path] = {}
    needs: list[tuple[Path, str]] = []
    for source, output in objects(project, build):
        listing = subprocess.run(
            ["nm", "-gP", output], stdout=subprocess.PIPE, text=True, check=True
        )
        for symbol, kind, *_ in map(str.split, listing.stdout.splitlines()):
            if kind == "U":
                needs.append((source, symbol))
            else:
                homes[symbol] = source
    if not needs:
        yield f"{build} has no object files of {project}"
    for source, symbol in needs:
        home = homes.get(symbol, source)
        if not may_use(source, home, is_public=symbol.lstrip("_").startswith("fy_")):
            yield f"{source} uses {symbol} of {home}"


def faults(project: Path, build: Path) -> list[str]:
    return sorted({*source_faults(project), *symbol_faults(project, build)})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(faults(Path(__file__).resolve().parent.parent, Path(sys.argv[1]))) or 0)
