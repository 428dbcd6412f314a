"""The check that the same words give the same in ferry.numpy, on a device, as in NumPy."""

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest

TYPES = [np.dtype(code) for code in "?bhilBHILefdFD"]
TOLERANCES = {2: 2e-3, 4: 1e-5, 8: 1e-12}


def sample(shape, dtype="f8", seed=0):
    """Seeded values: small whole numbers for integers, and signs of both kinds where they fit."""
    generator, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind in "biu":
        low, high = {"b": (0, 2), "i": (-9, 10), "u": (0, 10)}[dtype.kind]
        return generator.integers(low, high, shape).astype(dtype)
    parts = generator.uniform(-3, 3, (2, *np.broadcast_shapes(shape)))
    return np.asarray(parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0], dtype)


def same(result, expected, device):
    """Floats agree to the rounding of their type, relative to the largest; the rest exactly."""
    if isinstance(expected, tuple | list):
        assert isinstance(result, type(expected) if type(expected) is list else tuple)
        for part, expected_part in zip(result, expected, strict=True):
            same(part, expected_part, device)
    elif isinstance(expected, np.ndarray | np.generic):
        assert type(result) is fnp.ndarray
        assert result.device == device
        host, expected = ferry.to_numpy(result), np.asarray(expected)
        if expected.dtype.kind in "fc":
            tolerance = TOLERANCES[expected.real.dtype.itemsize]
            scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
            np.testing.assert_allclose(host, expected, tolerance, tolerance * scale, strict=True)
        else:
            np.testing.assert_array_equal(host, expected, strict=True)
    else:
        assert result == expected


def check(call, device, **values):
    """`call` is an expression in `xp` and the values. NumPy's exception must be Ferry's too.

    The arrays among the values are compared afterwards as well, so a call may write to them.
    """
    arrays = {name for name, value in values.items() if isinstance(value, np.ndarray)}
    theirs = values | {name: values[name].copy() for name in arrays}
    with device:
        mine = values | {name: fnp.asarray(values[name]) for name in arrays}
        try:
            with np.errstate(all="ignore"):
                expected = eval(call, {"xp": np, "np": np, **theirs})
        except (ArithmeticError, IndexError, TypeError, ValueError) as error:
            public = next(kind for kind in type(error).__mro__ if _is_public(kind))
            with pytest.raises(public):
                eval(call, {"xp": fnp, "np": np, **mine})
            return False
        same(eval(call, {"xp": fnp, "np": np, **mine}), expected, device)
    for name in arrays:
        same(mine[name], theirs[name], device)
    return True


def _is_public(kind):
    return kind.__module__ in ("builtins", "numpy.exceptions", "numpy.linalg")


def agrees(call, device, **values):
    """check, for a call that NumPy answers."""
    assert check(call, device, **values), f"NumPy refuses {call}"


def refuses(call, device, **values):
    """check, for a call that NumPy refuses."""
    assert not check(call, device, **values), f"NumPy answers {call}"
