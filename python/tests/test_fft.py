"""ferry.fft against NumPy in long double, so that the error is Ferry's alone."""

from concurrent.futures import ThreadPoolExecutor

import ferry
import numpy as np
import pytest

NORMS = ["backward", "ortho", "forward"]


def sample(name, shape, real_type):
    generator = np.random.default_rng(7)
    values = generator.normal(size=shape).astype(real_type)
    if name in ("rfft", "ihfft", "rfftn"):
        return values
    return values + 1j * generator.normal(size=shape).astype(real_type)


def check(name, values, device="cpu", **options):
    got = ferry.to_numpy(getattr(ferry.fft, name)(ferry.asarray(values, device=device), **options))
    wanted = getattr(np.fft, name)(values.astype(np.result_type(values, np.longdouble)), **options)
    assert got.shape == wanted.shape
    assert got.dtype.kind == wanted.dtype.kind
    assert got.real.dtype == values.real.dtype
    assert np.linalg.norm(got - wanted) <= 4 * np.finfo(got.dtype).eps * np.linalg.norm(wanted)


@pytest.mark.parametrize("real_type", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_one_axis(name, real_type):
    for norm in NORMS:
        for n in [None, 1, 7, 30, 97]:
            for axis in [0, 1, -1]:
                check(name, sample(name, (12, 9, 20), real_type), n=n, axis=axis, norm=norm)
    for length in [4096, 8192, 16384, 45045, 65537]:
        check(name, sample(name, (length,), real_type), n=length)


@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
def test_several_axes(name, device):
    values = sample(name, (6, 11, 10), np.float32)
    check(name, values, device)
    check(name, values, device, axes=(2, 0), norm="ortho")
    check(name, values, device, s=(-1, 15), axes=(0, 1), norm="forward")


def test_frequencies_and_shifts():
    for name in ["fftfreq", "rfftfreq"]:
        for n in [1, 8, 9]:
            got = getattr(ferry.fft, name)(n, d=0.1, dtype=ferry.float64)
            np.testing.assert_allclose(got, getattr(np.fft, name)(n, 0.1), rtol=1e-15)
    assert ferry.fft.fftfreq(4).dtype == ferry.float32
    values = np.arange(30.0).reshape(5, 6)
    for name in ["fftshift", "ifftshift"]:
        for axes in [None, 0, (-1,), [1, 0]]:
            got = getattr(ferry.fft, name)(ferry.asarray(values), axes=axes)
            np.testing.assert_array_equal(got, getattr(np.fft, name)(values, axes))


def test_threads_share_plans_while_the_cache_is_emptied():
    def work(task):
        check("fft", sample("fft", (3, 40 + task % 5), np.float32))
        if task % 7 == 0:
            ferry.empty_cache()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(200)))


def test_bad_arguments():
    x = ferry.ones(4, dtype=ferry.complex64)
    with pytest.raises(ValueError, match="'unitary'"):
        ferry.fft.fft(x, norm="unitary")
    with pytest.raises(ValueError, match="not -1"):
        ferry.fft.fft(x, n=-1)
    with pytest.raises(TypeError, match="takes reals"):
        ferry.fft.rfft(x)
    with pytest.raises(IndexError, match="axis 1"):
        ferry.fft.ifftn(x, axes=[1])
    assert ferry.fft.provider("cpu") == "built-in"
