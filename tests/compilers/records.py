"""Recording the kernels that a program makes for a target, and compiling each of them once."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import vendors
from targets import Target
from vendors import CompileError, Usage

JOBS = int(os.environ.get("FERRY_JOBS") or os.cpu_count() or 1)


@dataclass
class Kernel:
    target: Target
    source: Path
    options: list[str]
    case: str = ""  # the first that launched it
    case_number: int = 0
    groups: int = 0  # of the launch with the most; 0 if there was none
    items: int = 0  # in each of those
    usage: Usage | None = None
    error: str = ""

    @property
    def name(self) -> str:
        """Its entry point, if it comes from a kernel file."""
        entry = re.search(r"#define FY_CALLED (\w+)", self.source.read_text())
        return entry[1] if entry else "generated"


def read_journal(target: Target, folder: Path) -> list[Kernel]:
    """The format is in recorder/journal.h."""
    kernels: dict[str, Kernel] = {}
    cases = [""]
    for line in (folder / "journal").read_text().splitlines():
        event, name, *rest = line.split("\t")
        if event == "case":
            cases.append(name)
        elif event == "build":
            kernels.setdefault(name, Kernel(target, folder / name, " ".join(rest).split()))
        else:
            kernel = kernels[name]
            if not kernel.groups:
                kernel.case, kernel.case_number = cases[-1], len(cases)
            if int(rest[0]) > kernel.groups:
                kernel.groups, kernel.items = map(int, rest)
    return list(kernels.values())


def empty_record(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "journal").touch()
    return folder


def record(command: list[str], environment: dict[str, str], folder: Path) -> list[str]:
    """Runs the command, and lists what it printed if it failed."""
    settings = {**os.environ, **environment, "FERRY_TEST_RECORD": str(folder)}
    done = subprocess.run(
        command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    ending = f"{folder.name}: {command[0]} ended with {done.returncode}"
    return [done.stdout.decode(errors="replace") + ending] if done.returncode else []


def compile_one(kernel: Kernel, verdicts: Path) -> None:
    """A success is kept under a hash of all that decided it."""
    target = kernel.target
    facts = repr((target.chip, target.compiler.version, kernel.options)).encode()
    digest = hashlib.sha256(
        Path(vendors.__file__).read_bytes() + facts + kernel.source.read_bytes()
    )
    verdict = verdicts / digest.hexdigest()[:32]
    if verdict.exists():
        kernel.usage = Usage(**json.loads(verdict.read_text()))
        return
    with tempfile.TemporaryDirectory(dir=verdicts) as name:
        folder = Path(name)
        try:
            kernel.usage = target.compiler.compile(
                kernel.source, kernel.options, target.chip, folder
            )
        except CompileError as error:
            kernel.error = str(error)
            return
        (folder / "verdict").write_text(json.dumps(dataclasses.asdict(kernel.usage)))
        (folder / "verdict").replace(verdict)


def compile_all(kernels: list[Kernel], verdicts: Path) -> None:
    """Sets the usage or the error of each. The longest go first, so no processor is left idle."""
    verdicts.mkdir(parents=True, exist_ok=True)
    ordered = sorted(kernels, key=lambda kernel: -kernel.source.stat().st_size)
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(lambda kernel: compile_one(kernel, verdicts), ordered))
