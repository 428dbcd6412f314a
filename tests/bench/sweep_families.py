"""Every case of the sweeps, by family and by name."""

import importlib
import pkgutil
from types import ModuleType
from typing import Any

import numpy_cases
import scipy_cases
import sweep_cases


def cases_in(package: ModuleType) -> dict[str, Any]:
    return {
        name: case
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
        for name, case in importlib.import_module(module.name).cases().items()
    }


SCIPY_CASES: dict[str, scipy_cases.ScipyCase] = cases_in(scipy_cases)
# These run on ferry.numpy, and the other families on ferry.
NUMPY_CASES: dict[str, sweep_cases.Case] = cases_in(numpy_cases)
FAMILIES = {
    "sizes": sweep_cases.size_cases(),
    "types": sweep_cases.type_cases(),
    "layouts": sweep_cases.layout_cases(),
    "reductions": sweep_cases.reduction_cases(),
    "indexing": sweep_cases.index_cases(),
    "matmuls": sweep_cases.matmul_cases(),
    "numpy": NUMPY_CASES,
}
CASES = {name: case for family in FAMILIES.values() for name, case in family.items()}
