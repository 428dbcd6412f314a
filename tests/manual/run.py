"""Builds and runs each block of C and of Python in Markdown pages, alone and on "cpu".

docs/contributing/testing.md says how a page gives a fragment its variables, and marks one that
cannot run.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
BLOCK = re.compile(
    r"^(?:<!-- needs (?P<needs>[^\n]*) -->\n)?"
    r"(?:<!-- given\s(?P<given>(?:(?!-->).)*)-->\n)?"
    r"(?P<indent> *)```(?P<language>c|python)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
# A fragment often ends by naming its result, and sets a struct's size alone.
C_FLAGS = "-std=c11 -pedantic -Wall -Werror -Wno-unused-variable -Wno-unused-but-set-variable"
PYTHON_PRELUDE = """import ferry
def sample(*shape): return ferry.random.random(shape)
"""


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    code: str
    given: str
    needs: str | None


class Broken(Exception):
    """A block did not build or run; the argument is what it printed."""


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            page,
            text.count("\n", 0, found.start("code")) + 1,
            found["language"],
            re.sub(f"(?m)^{found['indent']}", "", found["code"]),
            (found["given"] or "").strip(),
            found["needs"],
        )
        for found in BLOCK.finditer(text)
    ]


def execute(command: list[str], folder: Path) -> None:
    """The manual's programs report a failure on standard error, so anything there is one."""
    result = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "FERRY_FORCE_CPU": "1"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    if result.returncode != 0 or result.stderr:
        raise Broken(result.stderr or f"The exit status was {result.returncode}.")


def c_program(block: Block) -> str:
    place = f'#line {block.line} "{block.page.as_posix()}"\n'
    if "int main(" in block.code:
        return place + block.code
    includes = "\n".join(INCLUDE.findall(block.code))
    body = INCLUDE.sub("", block.code)
    return (
        f'#include "fragment.h"\n{includes}\n'
        f"static void fragment(fy_device *device) {{\n{block.given}\n{{\n{place}{body}}}\n}}\n"
    )


def check_c(block: Block, folder: Path, options: argparse.Namespace) -> str | None:
    """Gives the reason if the block was not run."""
    if "<ferry_mpi.h>" in block.code and not options.mpi:
        return "MPI was not found, so it was not even compiled"
    (folder / "block.c").write_text(c_program(block), encoding="utf-8")
    includes = [f"-I{path}" for path in (HERE, HERE.parents[1] / "include", *options.mpi)]
    command = [*shlex.split(options.compiler), *C_FLAGS.split(), *includes, "block.c"]
    if block.needs:
        execute([*command, "-fsyntax-only"], folder)
        return f"it needs {block.needs}, so it was only compiled"
    library = options.library.resolve()
    execute([*command, str(library), f"-Wl,-rpath,{library.parent}", "-lm", "-o", "block"], folder)
    execute([str(folder / "block")], folder)
    return None


def check_python(block: Block, folder: Path, options: argparse.Namespace) -> str | None:
    """Gives the reason if the block was not run."""
    prelude = "" if re.search(r"(?m)^import ferry$", block.code) else PYTHON_PRELUDE
    (folder / "block.py").write_text(f"{prelude}{block.given}\n{block.code}", encoding="utf-8")
    if block.needs or not options.python:
        execute([sys.executable, "-m", "py_compile", "block.py"], folder)
        return f"it needs {block.needs or 'FERRY_PYTHON'}, so it was only compiled"
    execute([options.python, "-Werror", "block.py"], folder)
    return None


def is_broken(block: Block, options: argparse.Namespace) -> bool:
    name = f"{block.page.name}:{block.line}"
    check = check_c if block.language == "c" else check_python
    with tempfile.TemporaryDirectory() as folder:
        try:
            reason = check(block, Path(folder), options)
        except Broken as error:
            print(f"Broken: {name}\n{error}")
            return True
    print(f"Skipped: the block at {name}: {reason}" if reason else f"Ran: {name}")
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--compiler", default="cc", help="with any flags of its own")
    parser.add_argument("--library", type=Path, required=True, help="Ferry's shared library")
    parser.add_argument("--python", help="an interpreter that can import ferry and numpy")
    parser.add_argument("--mpi", nargs="*", default=[], help="the folders of MPI's headers")
    parser.add_argument("--all-broken", action="store_true", help="pass only if every block fails")
    options = parser.parse_args()
    blocks = [block for page in options.pages for block in blocks_of(page)]
    if options.all_broken and not options.python:
        blocks = [block for block in blocks if block.language == "c"]
    broken = sum(is_broken(block, options) for block in blocks)
    print(f"{broken} of {len(blocks)} blocks are broken.")
    return 0 if blocks and broken == (len(blocks) if options.all_broken else 0) else 1


if __name__ == "__main__":
    sys.exit(main())
