"""Every case of the sweeps, by family and by name."""

import importlib
import pkgutil

import numpy_cases
import sweep_cases

# These run on ferry.numpy, and the others on ferry.
NUMPY_CASES: dict[str, sweep_cases.Case] = {
    name: case
    for module in pkgutil.iter_modules(numpy_cases.__path__, "numpy_cases.")
    for name, case in importlib.import_module(module.name).cases().items()
}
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
