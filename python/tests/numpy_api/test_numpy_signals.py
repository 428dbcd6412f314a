"""Convolution, interpolation and windows, beside NumPy's."""

import ferry
import numpy as np
import pytest
from conformance import TYPES, agrees, refuses, sample

CPU = ferry.Device("cpu")
ALL_MODES = ", ".join(
    f"xp.{name}(a, v, {mode!r})"
    for name in ("convolve", "correlate")
    for mode in ("valid", "same", "full")
)


@pytest.mark.parametrize("dtype", TYPES)
def test_convolution_in_every_type(dtype):
    for first, second in (1, 1), (9, 1), (9, 4), (4, 9), (5, 8), (6, 6):
        agrees(ALL_MODES, CPU, a=sample(first, dtype), v=sample(second, dtype, 1))


@pytest.mark.parametrize("dtype", "lfD")
def test_long_convolutions(dtype):
    scale = 2**29 + 1 if dtype == "l" else 1
    agrees(ALL_MODES, CPU, a=sample(2500, dtype) * scale, v=sample(1100, dtype, 1) * scale)


def test_what_is_not_finite_reaches_only_its_own_sums():
    a, v = sample(2500), sample(1100, seed=1)
    a[3] = np.nan
    agrees(ALL_MODES, CPU, a=a, v=v)
    agrees(ALL_MODES, CPU, a=sample(9), v=np.array([np.inf, 1, 2, 3]))


def test_each_runs_on_the_device(device):
    call = "xp.convolve(a, a[:3]), xp.correlate(n, n[:3]), xp.interp(a, n, a), xp.hanning(5)"
    agrees(call, device, a=sample(8), n=np.arange(-4, 4))


@pytest.mark.parametrize("dtype", "?ifdF")
def test_interpolation(dtype):
    points, values = np.sort(sample(20, seed=1)) / 2, sample(20, dtype, 2)
    for x in sample((7, 30)), np.linspace(-2, 2, 500), points, sample(0), sample(9, "i"), 0.25:
        for options in "", "-1, 2.5", "right=7", "period=-1.3", "1, 2, 2":
            agrees(f"xp.interp(x, p, f, {options})", CPU, x=x, p=points, f=values)


def test_interpolation_of_special_values():
    special = [-np.inf, -1.0, 0, 0, 1, np.inf]
    x = np.array([*special, np.nan, -0.5, 0.5, 2, -2])
    generator = np.random.default_rng(3)
    for _ in range(200):
        points = np.sort(generator.choice(special, generator.integers(1, 7)))
        values = generator.choice([*special, np.nan], points.size)
        agrees("xp.interp(x, p, f), xp.interp(x, p, f, 5, 6)", CPU, x=x, p=points, f=values)


@pytest.mark.parametrize("count", [-2, 0, 1, 2, 7, 10])
def test_windows(count):
    call = "xp.hanning(m), xp.hamming(m), xp.bartlett(m), xp.kaiser(m, 8.6), 1 + xp.blackman(m)"
    agrees(call, CPU, m=count)


@pytest.mark.parametrize(
    "call",
    [
        "convolve(v, v[:0])",
        "convolve(v[None], v)",
        "convolve(v, v, 'whole')",
        "correlate(v, v, None)",
        "correlate(v[0], v)",
        "interp(v, v, v[1:])",
        "interp(v, v[:0], v[:0])",
        "interp(v, v[None], v[None])",
        "interp(v * 1j, v, v)",
        "interp(v, v, v, left=1j)",
        "interp(v, v, v, period=0)",
    ],
)
def test_bad_input(call):
    refuses("xp." + call, CPU, v=np.arange(4.0))
