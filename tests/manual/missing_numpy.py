"""Rewrites the list in docs/numpy.md of what NumPy has and ferry.numpy lacks.

Run it with ferry on the PYTHONPATH.
"""

import re
import textwrap
from pathlib import Path

import ferry.numpy
import numpy

PAGE = Path(__file__).resolve().parents[2] / "docs/numpy.md"
LIST = re.compile(r"(?<=<!-- missing: tests/manual/missing_numpy.py writes this -->\n).*?"
                  r"(?=<!-- end of missing -->)", re.DOTALL)  # fmt: skip
VERSION = ".".join(numpy.__version__.split(".")[:2])
PLACES = (
    *("", "linalg", "fft", "random", "random.Generator", "random.RandomState"),
    *("ndarray", "ufunc"),
)
# Objects, strings, records, dates and times, which no device has.
OTHER_FAMILIES = {
    *("object_", "frompyfunc", "bytes_", "str_", "char", "character", "strings", "flexible"),
    *("void", "rec", "recarray", "record", "fromregex", "getfield", "setfield"),
    *("datetime64", "timedelta64", "datetime_as_string", "datetime_data", "isnat"),
    *("busday_count", "busday_offset", "busdaycalendar", "is_busday"),
}


def find(root: object, place: str) -> object:
    for step in filter(None, place.split(".")):
        root = getattr(root, step, None)
    return root


def public_names(place: str) -> list[str]:
    theirs = find(numpy, place)
    names = getattr(theirs, "__all__", None) or dir(theirs)
    return sorted({name for name in names if not name.startswith("_")} - OTHER_FAMILIES)


def has(place: str, name: str) -> bool:
    # Some attributes belong to the instance.
    instances = {"ufunc": ferry.numpy.add, "random.Generator": ferry.numpy.random.default_rng(0)}
    return hasattr(instances.get(place) or find(ferry.numpy, place), name)


def text() -> str:
    lines = [f"Of the public names of NumPy {VERSION}, these are missing:", ""]
    for place in PLACES:
        if missing := [f"`{name}`" for name in public_names(place) if not has(place, name)]:
            item = f"- **{place or 'numpy'}**: {', '.join(missing)}"
            lines += textwrap.wrap(item, 100, subsequent_indent="  ")
    return "\n".join(lines) + "\n"


def written() -> str:
    return LIST.search(PAGE.read_text(encoding="utf-8"))[0]


def is_for_this_numpy() -> bool:
    return f"NumPy {VERSION}," in written()


if __name__ == "__main__":
    PAGE.write_text(LIST.sub(text(), PAGE.read_text(encoding="utf-8")), encoding="utf-8")
