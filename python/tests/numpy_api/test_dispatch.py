"""NumPy's own functions of Ferry's arrays: on the device if possible, and else as on the host."""

import contextlib
import io
import subprocess
import sys

import ferry
import ferry.numpy as fnp
import ml_dtypes
import numpy as np
import pandas
import pytest
import scipy.integrate
import scipy.interpolate
import scipy.linalg
import scipy.ndimage
import scipy.signal
import scipy.sparse
import scipy.special
import scipy.stats
from conformance import same, sample
from matplotlib.figure import Figure

A, B, V = sample((4, 4)), sample((4, 4), seed=1), sample(8, seed=2)


@pytest.fixture(params=[ferry, fnp], ids=["Array", "ndarray"])
def make(request, device):
    """Copies to the device, which is not the current one."""
    return lambda values: request.param.asarray(ferry.asarray(values, device=device))


@contextlib.contextmanager
def downloads(device, are_expected):
    before = device.counters.downloads
    yield
    if device != "cpu":
        assert (device.counters.downloads > before) == are_expected


def evaluate(call, make=np.copy):
    names = {"np": np, "scipy": scipy, "pandas": pandas, "A": A, "V": V}
    return eval(call, names | {"a": make(A), "b": make(B), "v": make(V)})


@pytest.mark.parametrize(
    "call",
    [
        *("np.sin(a)", "np.hypot(a, A)", "np.hypot(A, a)", "np.modf(a)", "np.matmul(a, b)"),
        *("np.add.reduce(a, 1)", "np.maximum.accumulate(v)", "np.multiply.outer(V, v)"),
        *("np.add(a, 1, dtype='f4')", "np.sqrt(a.astype('i4') ** 2)", "np.concatenate([a, A, b])"),
        *("np.where(A > 0, a, 0)", "np.mean(a, axis=0)", "np.sort(v)", "np.dot(A, b)"),
        *("np.einsum('ij,jk', a, b)", "np.fft.rfft(v)", "np.linalg.norm(a)", "np.zeros_like(a)"),
        *("np.ones(3, like=a)", "np.asarray([1, 2], like=a)", "np.arange(4, like=a)"),
        *("np.shape(a)", "np.ndim(a)", "np.result_type(a, 'f4')", "np.iscomplexobj(a)"),
        *(
            "np.lib.stride_tricks.sliding_window_view(v, 3)",
            "np.polyval(V, v)",
            "np.emath.log(v + 0j)",
        ),
    ],
)
def test_calls_stay_on_the_device(device, make, call):
    with downloads(device, False):
        result = evaluate(call, make)
    same(result, evaluate(call), device)


def test_solve_stays_on_the_device(device, make):
    same(np.linalg.solve(make(A), make(B)), np.linalg.solve(A, B), device)


@pytest.mark.parametrize(
    "call",
    [
        *("scipy.special.j0(a)", "scipy.special.erf(a * 1j)", "np.add(a, 1, dtype='g')"),
        *("np.concatenate([v, ['x']])", "np.where(v > 0, 'up', 'down')", "np.cumsum(v, dtype='O')"),
        *("np.multiply(np.timedelta64(2, 's'), v.astype('i8'))",),
        *("np.hypot(np.ma.masked_less(A, 0), a)", "np.ma.masked_less(A, 0) + a"),
        *("np.clip(np.ma.masked_less(A, 0), a, 9)", "np.hypot(v, pandas.Series(V))"),
        *("np.add(a, 1, out=A.copy())", "np.dot(a, b, A.copy())", "np.sum(a, 0, out=V[:4].copy())"),
        *("np.frompyfunc(abs, 1, 1)(v)", "np.zeros_like(v, dtype=[('pair', 'f4', 2)])[:0]"),
    ],
)
def test_what_the_device_lacks_goes_through_the_host(device, make, call):
    with downloads(device, True):
        result = evaluate(call, make)
    expected = evaluate(call)
    assert type(result) is type(expected) and result.dtype == expected.dtype
    assert result.tolist() == expected.tolist()


def test_host_arrays_are_written(device, make):
    x, target = make(V), np.zeros(8)
    alias = target[:]
    with downloads(device, True):
        np.copyto(target, x)
    target += x
    np.add.at(target, make([0, 0]), 1)
    np.put(target, [7], x[:1])
    np.testing.assert_array_equal(alias, [2 * V[0] + 1 + 1, *(2 * V[1:7]), V[0]])


@pytest.mark.parametrize(
    "statement",
    [
        *("np.negative(x, out=x)", "np.cumsum(V, out=x)", "np.clip(V, 0, 1, x)"),
        *("np.modf(V, out=(None, x))[1]", "np.add(V, 1, out=x, where=V > 0)"),
        *("np.add.at(x, [0, 0], 1)", "np.copyto(x, 2 * V)", "np.putmask(x, V > 0, 7)"),
        # The host computes these.
        *("scipy.special.expit(x, out=x)", "np.copyto(x, np.ma.array(V + 1))"),
        "np.add.at(x, pandas.Series([0, 0]), 1)",
    ],
)
def test_device_arrays_are_written(make, statement):
    x, expected = make(V), V.copy()
    pending = x + 0
    returned = [eval(statement, globals(), {"x": each}) for each in (x, expected)]
    assert returned[0] is (None if returned[1] is None else x)
    np.testing.assert_allclose(x.get(), expected, 1e-14)
    assert pending.tolist() == V.tolist()


def test_bfloat16_is_left_to_numpy(device):
    values = V.astype(ml_dtypes.bfloat16)
    x = ferry.asarray(values, device=device)
    np.testing.assert_array_equal(np.exp(x), np.exp(values), strict=True)
    np.testing.assert_array_equal(np.append(values, x), np.tile(values, 2), strict=True)
    with downloads(device, False):
        assert np.squeeze(x).dtype is np.max(x).dtype is ferry.bfloat16


def test_arrays_on_two_devices_meet_on_the_host(pocl):
    x, y = ferry.asarray(V), ferry.asarray(V, device=pocl)
    assert np.array_equal(x, y) and np.subtract(x, y).tolist() == [0] * 8


def test_questions_about_memory_see_the_operands_themselves():
    x = ferry.asarray(V)
    assert np.shares_memory(x, np.asarray(x)) and not np.shares_memory(x, V)


def test_a_device_without_float64_leaves_that_to_the_host(monkeypatch):
    x = ferry.asarray(V, dtype="float32")
    monkeypatch.setattr(ferry._core, "has_fp64", lambda where: False)
    expected = np.cumsum(V.astype("f4"), dtype=float)
    result = np.cumsum(x, dtype=float)
    assert type(result) is np.ndarray
    np.testing.assert_array_equal(result, expected, strict=True)


def test_real_errors_are_not_tried_again(device, make):
    x, calls = make(A), []

    def refuse(row):
        calls.append(row)
        raise NotImplementedError("mine")

    with downloads(device, False):
        with pytest.raises(NotImplementedError, match="mine"):
            np.apply_along_axis(refuse, 0, x)
        with pytest.raises(ValueError):
            np.concatenate([x, x[0]])
        with pytest.raises(TypeError):
            np.invert(x)
        with pytest.raises(np.exceptions.AxisError):
            np.sum(x, axis=2)
    assert len(calls) == 1 and ferry.current_device() == "cpu"


def test_a_library_that_knows_only_itself_keeps_its_turn():
    class Strict:
        def __array_function__(self, function, types, arguments, options):
            return "mine" if set(types) == {Strict} else NotImplemented

    x = ferry.ones(2)
    assert np.concatenate([x, Strict()]) == np.concatenate([Strict(), x]) == "mine"


@pytest.mark.parametrize(
    "call",
    [
        *("scipy.linalg.expm(a)", "scipy.linalg.solve(a, b)", "scipy.stats.zscore(v)"),
        *("scipy.stats.norm.cdf(v)", "scipy.stats.linregress(v, v * v).slope"),
        *("scipy.signal.fftconvolve(v, v)", "scipy.ndimage.gaussian_filter(a, 1)"),
        *("scipy.integrate.simpson(v)", "scipy.interpolate.CubicSpline(np.sort(v), v)(v)"),
        *("scipy.sparse.csr_array(A) @ np.asarray(a)", "scipy.special.logsumexp(a)"),
        *("pandas.Series(np.sin(v)).sum()", "pandas.DataFrame(np.sin(a)).mean()"),
        *("pandas.DataFrame({'v': np.sin(v)}).v", "pandas.Series(V) * np.sin(v)"),
        *("np.ma.masked_invalid(np.sin(a)).sum()", "np.polynomial.Polynomial.fit(v, v, 1)(V)"),
        *("np.vectorize(abs)(v)", "np.r_[v, 1]", "np.sin(v).ravel().cumsum()[np.argmax(v)]"),
        *("pandas.Series(V)[np.signbit(v)]", "pandas.Series(V).loc[v > 0]", "pandas.isna(v)"),
        *("pandas.DataFrame(A)[np.signbit(a[0])]", "pandas.Series(V)[np.argsort(v)]"),
        *("pandas.Series(V) > np.median(v)", "pandas.Series(v > 0)", "np.zeros(np.argsort(v)[:2])"),
    ],
)
def test_other_libraries_take_the_arrays_and_numpys_results(make, call):
    np.testing.assert_allclose(evaluate(call, make), evaluate(call), 1e-10)


def test_numpys_assertions_take_the_arrays(make):
    x = make(V)
    for name in ("allclose", "array_equal", "array_almost_equal", "equal", "almost_equal"):
        assertion = getattr(np.testing, f"assert_{name}")
        assertion(np.abs(x), abs(V))
        with pytest.raises(AssertionError):
            assertion(V, x + 1)
    np.testing.assert_almost_equal(np.median(x), np.median(V))
    np.testing.assert_equal(np.median(make(np.arange(5.0))), 2.0)


def test_matplotlib_draws_the_same_picture(device):
    def picture(make):
        a, v = make(A), make(V)
        figure = Figure((1, 1), 40)
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        axes.imshow(np.abs(a)), axes.contour(a), axes.pcolormesh(a), axes.hist(v)
        axes.plot(v, np.abs(v)), axes.scatter(v, v, c=v), axes.bar(v, v), axes.axhline(np.max(v))
        axes.fill_between(v, v), axes.errorbar(v, v, np.abs(v))
        figure.savefig(pixels := io.BytesIO(), format="raw")
        return pixels.getvalue()

    assert picture(lambda values: ferry.asarray(values, device=device)) == picture(np.copy)


def test_nothing_is_imported_before_it_is_needed():
    program = """
import sys, ferry
x = ferry.ones(2, device="cpu")
assert not {"numpy", "dask", "einops", "xarray", "mpi4py"} & set(sys.modules)
import numpy
assert (numpy.ones(2) + x).tolist() == [2, 2] and "ferry.numpy" not in sys.modules
assert type(numpy.sin(x)) is sys.modules["ferry.numpy"].ndarray
import einops
assert einops.repeat(x, "n -> n 3").shape == (2, 3)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
