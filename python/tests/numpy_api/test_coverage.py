"""ferry.numpy has NumPy's parameters, and the manual says which names it lacks.

Both are exact for the version of NumPy that the manual names. Others may have more or fewer.
"""

import inspect
import re
import runpy
import types
from pathlib import Path

import ferry.numpy as fnp
import numpy as np
import pytest

SCRIPT = Path(__file__).parents[3] / "tests/manual/missing_numpy.py"
missing = types.SimpleNamespace(**runpy.run_path(str(SCRIPT)))
Parameter = inspect.Parameter


def test_the_list_of_what_is_missing_is_current():
    listed = [
        ("" if place == "numpy" else place, name)
        for place, names in re.findall(r"\*\*([\w.]+)\*\*:([^*]*)", missing.written())
        for name in re.findall(r"`(\w+)`", names)
    ]
    assert listed and not [each for each in listed if missing.has(*each)], f"run {SCRIPT}"
    if missing.is_for_this_numpy():
        assert missing.written() == missing.text(), f"run {SCRIPT}"


def parameters(function, is_method):
    return list(inspect.signature(function).parameters.values())[is_method:]


def differences(mine, theirs):
    """The parameters that a call written for NumPy could not give by position or by name."""
    kinds = {each.kind for each in mine}
    positional = [each for each in mine if each.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    named = {each.name for each in mine if each.kind is not Parameter.POSITIONAL_ONLY}
    for position, each in enumerate(theirs):
        if not missing.is_for_this_numpy() and each.name not in named:
            continue
        if each.kind is Parameter.POSITIONAL_ONLY:
            fits = position < len(positional) or Parameter.VAR_POSITIONAL in kinds
        elif each.kind is Parameter.POSITIONAL_OR_KEYWORD:
            fits = each.name in named and each.name in [p.name for p in positional[position:][:1]]
        elif each.kind is Parameter.KEYWORD_ONLY:
            fits = each.name in named or Parameter.VAR_KEYWORD in kinds
        else:
            fits = each.kind in kinds or each.kind is Parameter.VAR_KEYWORD
        if not fits:
            yield each.name


@pytest.mark.parametrize("place", missing.PLACES)
def test_functions_have_numpys_parameters(place):
    found, compared = {}, 0
    is_method = isinstance(missing.find(np, place), type)
    for name in missing.public_names(place):
        mine, theirs = (missing.find(root, f"{place}.{name}") for root in (fnp, np))
        if not inspect.isroutine(mine) or mine is theirs:
            continue
        try:
            expected = parameters(theirs, is_method)
        except (TypeError, ValueError):
            continue  # NumPy gives no signature
        if expected and all(each.name in ("args", "kwargs") for each in expected):
            continue  # or only a placeholder
        compared += 1
        if names := list(differences(parameters(mine, is_method), expected)):
            found[name] = names
    assert found == {}
    assert compared > 0 or not missing.is_for_this_numpy()
