"""The assertions of ferry.numpy.testing, and CuPy's for lists of arrays."""
# ruff: noqa: F403

from collections.abc import Sequence as _Sequence

from ..numpy import testing as _shared
from ..numpy.testing import *


def assert_array_list_equal(
    xlist: _Sequence[object], ylist: _Sequence[object], err_msg: str = "", verbose: bool = True
) -> None:
    """assert_array_equal for each pair of two lists, or two tuples, of one length."""
    if type(xlist) is not type(ylist) or not isinstance(xlist, list | tuple):
        raise AssertionError(f"expected two lists or tuples, not {type(xlist)} and {type(ylist)}")
    if len(xlist) != len(ylist):
        raise AssertionError(f"the lengths {len(xlist)} and {len(ylist)} differ")
    for x, y in zip(xlist, ylist, strict=True):
        _shared.assert_array_equal(x, y, err_msg, verbose)
