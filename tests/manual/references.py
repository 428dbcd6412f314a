"""Checks the relative links in Markdown pages, and the source files and folders that they name."""

import argparse
import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = {
    *("include", "src", "kernels", "backends", "python", "mpi"),
    *("ci", "cmake", "docs", "examples", "tests"),
}
SOURCES = (".c", ".h", ".cl", ".py", ".pyi", ".cmake", ".md")
FENCE = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`([^`]+)`")
LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)
# What a page writes for a name of the reader's own, as in rows/GROUP.c.
PLACEHOLDER = re.compile(r"\b[A-Z]{2,}\b")


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    """As GitHub spells them."""
    headings = HEADING.findall(prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link: str, page: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def is_path(word: str) -> bool:
    if not re.fullmatch(r"[\w*][\w./*-]*", word):
        return False
    return word.endswith((*SOURCES, "/")) or ("/" in word and word.split("/")[0] in FOLDERS)


def exists(word: str, paths: list[str]) -> bool:
    """A page may leave out the leading folders."""
    pattern = "*/" + PLACEHOLDER.sub("*", word).rstrip("/")
    return any(fnmatchcase(path, pattern) for path in paths)


def references_of(page: Path, paths: list[str]) -> dict[str, bool]:
    """Whether each holds. What a build makes is not looked for."""
    prose = prose_of(page)
    words = [code.split()[0] for code in CODE.findall(prose) if code.strip()]
    named = {w: exists(w, paths) for w in words if is_path(w) and not w.startswith("build/")}
    return named | {link: leads_somewhere(link, page) for link in LINK.findall(CODE.sub("", prose))}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--all-broken", action="store_true", help="pass only if every one fails")
    options = parser.parse_args()
    folders = [ROOT / folder for folder in FOLDERS]
    found = [*ROOT.iterdir(), *(path for folder in folders for path in folder.rglob("*"))]
    paths = [f"/{path.relative_to(ROOT).as_posix()}" for path in found]
    total = broken = 0
    for page in options.pages:
        for reference, holds in references_of(page, paths).items():
            total += 1
            if not holds:
                broken += 1
                print(f"Broken: {page.name}: {reference}")
    print(f"{broken} of {total} links and paths are broken.")
    return 0 if total and broken == (total if options.all_broken else 0) else 1


if __name__ == "__main__":
    sys.exit(main())
