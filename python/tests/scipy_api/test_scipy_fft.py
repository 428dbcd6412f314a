"""ferry.scipy.fft, against SciPy."""

import inspect
import itertools

import ferry.numpy as xp
import numpy as np
import pytest
import scipy.fft
from ferry.scipy import fft

NORMS = [None, "ortho", "forward"]


def compare(name, x, *arguments, **options):
    theirs = getattr(scipy.fft, name)(np.asarray(x), *arguments, **options)
    ours = getattr(fft, name)(x, *arguments, **options)
    assert isinstance(ours, xp.ndarray)
    error = 30 * np.finfo(theirs.dtype).eps * np.abs(theirs).max(initial=1)
    np.testing.assert_allclose(np.asarray(ours), theirs, 0, error, strict=True)


@pytest.mark.parametrize("name", fft.__all__)
def test_signatures_are_those_of_scipy(name):
    ours, theirs = (inspect.signature(getattr(each, name)).parameters for each in (fft, scipy.fft))
    assert [(x.name, x.default) for x in ours.values()] == [
        (x.name, x.default) for x in theirs.values()
    ]


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_fourier_transforms(name):
    real, imaginary = np.random.default_rng(1).normal(0, 9, (2, 3, 4, 5))
    inputs = [real, real.astype("f2"), real.astype("i1")]
    if name not in ("rfft", "ihfft"):
        inputs.append((real + 1j * imaginary).astype("c8"))
    for x, norm in itertools.product(inputs, NORMS):
        compare(name, x, norm=norm, workers=-1)
        compare(name, x, 7, 1, norm, True)
        compare(name + "2", x, norm=norm)
        compare(name + "n", x, (6, -1), (2, 0), norm)
        compare(name + "n", x, 3, 0, norm)
        compare(name + "n", x, (3, 6))


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("name", ["dct", "idct", "dst", "idst"])
def test_cosine_and_sine_transforms(name, kind):
    generator = np.random.default_rng(kind)
    for n in range(2 if kind == 1 else 1, 7):
        x = generator.normal(size=(2, n))
        for norm, orthogonalize in zip(
            [*NORMS, "ortho", None], [None] * 3 + [False, True], strict=True
        ):
            compare(name, x, kind, norm=norm, orthogonalize=orthogonalize)
    x = generator.normal(0, 9, (3, 50, 4))
    compare(name, x.astype("f4"), kind, 61, 1)
    compare(name, x + 1j * x[::-1], kind, 33, -2)
    compare(name, x[:0], kind)
    compare(name + "n", x.astype("i2"), kind, norm="ortho")
    compare(name + "n", x, kind, (5, -1), (2, 0))


def test_a_cosine_transform_stays_on_the_device(device):
    x = xp.asarray(np.arange(12, dtype="f4"), device=device)
    assert fft.dct(x).device == device
    compare("dct", x)


def test_fast_lengths():
    for n, real in itertools.product([*range(130), 1021, 93059, 10**9 + 7], [False, True]):
        assert fft.next_fast_len(n, real) == scipy.fft.next_fast_len(n, real)
        assert fft.prev_fast_len(n, real) == scipy.fft.prev_fast_len(n, real)


@pytest.mark.parametrize(
    "call",
    [
        *("fft(x, norm='both')", "fft(x, workers=0)", "fftn(x, axes=(0, 0))", "rfftn(x, axes=())"),
        *("fftn(x, (2, 2), 0)", "dct(x, 5)", "dct(x, n=-1)", "dst(x, n=0)", "next_fast_len(-1)"),
    ],
)
def test_bad_arguments_are_refused(call):
    for module in fft, scipy.fft:
        with pytest.raises(ValueError):
            eval(call, vars(module) | {"x": np.ones((2, 3))})


def test_one_point_is_too_few_for_the_first_cosine_transform():
    with pytest.raises(ValueError, match="too few"):
        fft.dct([1.0], 1)
