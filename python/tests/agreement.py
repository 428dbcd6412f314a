"""Operands, and the check that a call gives what the same words give in NumPy."""

import ferry
import numpy as np
import pytest

A = np.random.default_rng(1).uniform(0.1, 0.9, (3, 4))
B = np.random.default_rng(2).uniform(1.1, 2.9, (3, 4))
N = np.array([[3, 1, 3, 0], [2, 2, 0, 1], [0, 3, 1, 1]])


def agree(result, expected):
    if isinstance(expected, tuple | list):
        for part, expected_part in zip(result, expected, strict=True):
            agree(part, expected_part)
    else:
        result, expected = ferry.to_numpy(result), np.asarray(expected)
        np.testing.assert_allclose(result, expected, rtol=1e-12, strict=True)


def each_call(calls):
    """Runs a test for each of these calls, which semicolons or lines divide."""
    return pytest.mark.parametrize("call", calls.strip().replace("\n", "; ").split("; "))


def check_call(call):
    values = {"a": A, "b": B, "n": N}
    mine = {name: ferry.asarray(value) for name, value in values.items()}
    agree(eval(call, {"xp": ferry, **mine}), eval(call, {"xp": np, **values}))
