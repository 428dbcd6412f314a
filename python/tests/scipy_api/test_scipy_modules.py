"""What all the modules of ferry.scipy promise."""

import importlib
import subprocess
import sys

import pytest

MODULES = ["fft", "linalg", "ndimage", "signal", "sparse", "sparse.linalg", "special"]


@pytest.mark.parametrize("name", ["ferry.scipy", *(f"ferry.scipy.{each}" for each in MODULES)])
def test_a_missing_name_says_so(name):
    module = importlib.import_module(name)
    with pytest.raises(AttributeError, match=f"^{name} does not implement 'absent'"):
        _ = module.absent


def test_they_load_only_when_asked_for_and_without_scipy():
    program = f"""
import sys
sys.modules["scipy"] = None
import ferry.numpy
assert "ferry.scipy" not in sys.modules
import {", ".join(f"ferry.scipy.{each}" for each in MODULES)}
from ferry.scipy import ndimage
assert ndimage.shift([1, 2], 1, order=0).tolist() == [0, 1]
"""
    subprocess.run([sys.executable, "-c", program], check=True)
