"""Builds and runs each block of C, C++ and Python in Markdown pages, alone and on "cpu".

The C must also compile as C++. docs/contributing/testing.md says how a page gives a fragment its
variables, and marks one that cannot run.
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
    r"(?P<indent> *)```(?P<language>c|cpp|python)\n(?P<code>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)
# A fragment often ends by naming its result. In C, -Wextra would refuse `{sizeof options}`.
WARNINGS = "-pedantic -Wall -Werror -Wno-unused-variable -Wno-unused-but-set-variable"
FLAGS = {"c": f"-std=c11 {WARNINGS}", "cpp": f"-std=c++20 -Wextra {WARNINGS}"}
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


def is_whole(block: Block) -> bool:
    return "int main(" in block.code


def program(*blocks: Block) -> str:
    """A whole program, or fragments one after another in the function that fragment.h calls."""
    includes, body = ['#include "fragment.h"'], ""
    for block in blocks:
        place = f'#line {block.line} "{block.page.as_posix()}"\n'
        if is_whole(block):
            return place + block.code
        includes += INCLUDE.findall(block.code)
        body += f"{{\n{block.given}\n{{\n{place}{INCLUDE.sub('', block.code)}}}\n}}\n"
        if block.language == "cpp":  # where a failure is an exception, and may be caught
            includes.insert(0, "#include <ferry/ferry.hpp>")
            body += "fy_error_clear();\n"
    start = "static void fragment(fy_device *device) {\n(void)device;"
    return "\n".join([*includes, start, body, "}\n"])


def build(
    text: str, language: str, arguments: list[str], folder: Path, options: argparse.Namespace
) -> None:
    (folder / f"block.{language}").write_text(text, encoding="utf-8")
    compiler = shlex.split(options.compiler if language == "c" else options.cpp_compiler)
    includes = [f"-I{HERE}", f"-I{HERE.parents[1] / 'include'}"]
    includes += [f"-isystem{path}" for path in options.mpi]
    flags = FLAGS[language].split()
    execute([*compiler, *flags, *includes, f"block.{language}", *arguments], folder)


def lacking(block: Block, options: argparse.Namespace) -> str | None:
    if "<ferry_mpi.h>" in block.code and not options.mpi:
        return "MPI"
    return "a C++ compiler" if block.language == "cpp" and not options.cpp_compiler else None


def fragments_fit_cpp(blocks: list[Block], options: argparse.Namespace) -> bool:
    """Compiles the fragments of C as C++ all at once, as the headers are nearly all of the cost."""
    fragments = [each for each in blocks if each.language == "c" and not is_whole(each)]
    text = program(*(each for each in fragments if not lacking(each, options)))
    with tempfile.TemporaryDirectory() as folder:
        try:
            build(text, "cpp", ["-fsyntax-only"], Path(folder), options)
        except Broken:
            return False
    return True


def check_compiled(block: Block, folder: Path, options: argparse.Namespace) -> str | None:
    """Gives the reason if the block was not run."""
    if absent := lacking(block, options):
        return f"{absent} was not found, so it was not even compiled"
    text = program(block)
    library = options.library.resolve()
    linking = [str(library), f"-Wl,-rpath,{library.parent}", "-lm", "-o", "block"]
    build(text, block.language, ["-fsyntax-only"] if block.needs else linking, folder, options)
    if block.language == "c" and options.cpp_compiler and (is_whole(block) or not options.fit_cpp):
        build(text, "cpp", ["-fsyntax-only"], folder, options)
    if block.needs:
        return f"it needs {block.needs}, so it was only compiled"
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
    check = check_python if block.language == "python" else check_compiled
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
    parser.add_argument("--cpp-compiler", help="likewise")
    parser.add_argument("--library", type=Path, required=True, help="Ferry's shared library")
    parser.add_argument("--python", help="an interpreter that can import ferry and numpy")
    parser.add_argument("--mpi", nargs="*", default=[], help="the folders of MPI's headers")
    parser.add_argument("--all-broken", action="store_true", help="pass only if every block fails")
    options = parser.parse_args()
    blocks = [block for page in options.pages for block in blocks_of(page)]
    if options.all_broken and not options.python:
        blocks = [block for block in blocks if block.language != "python"]
    if options.cpp_compiler:
        options.fit_cpp = fragments_fit_cpp(blocks, options)
    else:
        print("Skipped: compiling the manual's C as C++: a C++ compiler was not found")
        blocks = [block for block in blocks if not options.all_broken or block.needs != "C++"]
    broken = sum(is_broken(block, options) for block in blocks)
    print(f"{broken} of {len(blocks)} blocks are broken.")
    return 0 if blocks and broken == (len(blocks) if options.all_broken else 0) else 1


if __name__ == "__main__":
    sys.exit(main())
