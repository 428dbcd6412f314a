"""Checks that ferry.hpp is up to date, and that ci/cpp.py notices each way of falling behind."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
HEADERS = PROJECT / "include/ferry"

# A header, its text before and after a change, and what the check must then say.
CHANGES = [
    ("sort.h", "FY_END_", "FY_API fy_tensor *fy_later(int n);\nFY_END_", "generated.hpp"),
    ("conv.h", "groups FY_OR_ZERO;", "groups;", "conv.h"),
    ("io.h", "} fy_save_options", "int later FY_OR_ZERO; } fy_save_options", "lacks later"),
]


def check(folder: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, str(PROJECT / "ci/cpp.py"), "--check", str(folder)]
    return subprocess.run(command, capture_output=True, text=True)


def main() -> None:
    if (today := check(HEADERS)).returncode != 0:
        sys.exit(today.stderr)
    for header, before, after, words in CHANGES:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(shutil.copytree(HEADERS, Path(scratch, "ferry")), header)
            path.write_text(path.read_text("utf-8").replace(before, after), "utf-8")
            changed = check(path.parent)
        if changed.returncode == 0 or words not in changed.stderr:
            sys.exit(f"The check missed `{after}` in {header}: {changed.stderr}")


if __name__ == "__main__":
    main()
