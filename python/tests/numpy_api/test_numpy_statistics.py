"""NaN-skipping reductions, quantiles, covariances and histograms, beside NumPy."""

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, sample

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
CPU = ferry.Device("cpu")
SKIPPING = ["sum", "prod", "min", "max", "argmin", "argmax", "mean", "var", "std", "median"]
METHODS = ["linear", "lower", "higher", "nearest", "midpoint", "hazen", "weibull"]
METHODS += ["inverted_cdf", "averaged_inverted_cdf", "interpolated_inverted_cdf"]
METHODS += ["closest_observation", "median_unbiased", "normal_unbiased"]


def holed(shape, dtype="f8"):
    """About a third is NaN, if the type has it."""
    x = sample(shape, dtype)
    if x.dtype.kind in "fc":
        x[sample(shape, "u1", 1) < 3] = np.nan
    return x


def values():
    return {
        "x": sample((3, 40)),
        "n": holed((3, 40)),
        "i": sample((3, 40), "i4"),
        "k": sample(40, "u1"),
        "w": abs(sample(40, seed=3)),
        "z": sample((3, 40), "c16"),
        "o": np.zeros(3),
    }


@pytest.mark.parametrize("name", [*SKIPPING, "cumsum", "cumprod"])
def test_skipping_nan_in_every_type(name):
    for dtype in TYPES:
        for axis in (None, 0, -1, 2):
            check(f"xp.nan{name}(x, axis)", CPU, x=holed((4, 5), dtype), axis=axis)


@pytest.mark.parametrize("name", SKIPPING)
def test_slices_without_numbers(name):
    x = np.array([[np.nan, np.nan, np.nan], [-1, np.nan, 2], [-0.0, 0.0, np.nan]])
    for call in ("x, 1", "x, 0, keepdims=True", "x[0]", "x[:0]", "x[:0], 1", "x[1, 0]"):
        check(f"xp.nan{name}({call})", CPU, x=x)


@pytest.mark.parametrize("method", METHODS)
def test_quantile_methods(method):
    q = [0, 0.1, 0.25, 0.3, 0.5, 0.75, 0.99, 1]
    for length in (1, 2, 10, 11, 2000):
        for name, x in (("quantile", sample((2, length), "i4")), ("nanquantile", holed(length))):
            agrees(f"xp.{name}(x, q, -1, method=method)", CPU, x=x, q=q, method=method)


def test_quantile_types():
    for dtype in TYPES[1:]:
        # Whole numbers, because NumPy rounds the gaps between them to the narrower type.
        x = (sample((2, 3, 4), dtype) * 3).round()
        check("xp.median(x), xp.median(x, (2, 0), keepdims=True)", CPU, x=x)
        for q in (0.5, 1, [[0.25, 1]], np.float32(0.5), np.array([0.5], "f4"), []):
            check("xp.quantile(x, q, (0, 2), keepdims=True)", CPU, x=x, q=q)
            check("xp.percentile(x, q, 1, method='higher')", CPU, x=x, q=q)


def test_quantiles_beside_infinities(device):
    x = fnp.asarray([[1, np.inf, np.inf, np.inf], [-1e308, -1e308, 1e308, 1e308]], device=device)
    assert fnp.quantile(x, [0, 0.5, 1], 1).tolist() == [[1, -1e308], [np.inf, 0], [np.inf, 1e308]]


@pytest.mark.parametrize(
    "call",
    [
        "xp.nanmax(n, 1), xp.nanargmin(n, 1), xp.nanstd(n, 1, ddof=1)",
        "xp.median(n, 0), xp.nanpercentile(n, [5, 50], 1)",
        "xp.bincount(k), xp.bincount(k, w, 12)",
        "xp.histogram(x, 9, (-2, 2))",
        "xp.cov(x)",
    ],
)
def test_on_each_device(call, device):
    agrees(call, device, **values())


@pytest.mark.parametrize(
    "call",
    [
        "xp.nansum(n, 1, 'i4', initial=2, where=i > 0), xp.nanprod(n, 1, out=o)",
        "xp.nanmin(n, 0, initial=0, where=i > 0), xp.nanmean(n, 1, 'f4', where=i > 0)",
        "xp.nanvar(n, 0, ddof=2), xp.nanstd(n, 0, mean=x[:1], where=i > 0, correction=1)",
        "xp.quantile(x, 0.3, 1, o), xp.median(+x, 1, o, True), xp.quantile(x, w[:2] / 3)",
        "xp.quantile(x, [0, 0.4, 1], 1, method='inverted_cdf', weights=k)",
        "xp.nanpercentile(n, 30, 1, method='inverted_cdf', weights=abs(x))",
        "xp.quantile(n, 0.5, 0, method='inverted_cdf', weights=abs(x))",
        "xp.average(i), xp.average(x, 1, returned=True), xp.average(i, 1, k, True, keepdims=True)",
        "xp.average(z, (1, 0), abs(x).T), xp.average([1, 2], weights=[3, 4])",
        "xp.cov(x[0]), xp.cov(x[0], i[1], bias=True), xp.cov(z.T, rowvar=False, ddof=3)",
        "xp.cov(x, fweights=k), xp.cov(z, aweights=w), xp.cov(x, i, fweights=k, aweights=w)",
        "xp.corrcoef(x), xp.corrcoef(z, x), xp.corrcoef(w), xp.corrcoef(x, dtype='f4')",
        "xp.bincount(k > 2), xp.bincount(k[:0], minlength=2), xp.bincount([3, 1], [0.5, 2])",
        "xp.bincount(k[:0], w[:0], 2), xp.cov(z[:0]), xp.cov(x, ddof=40)",
        "xp.histogram(x), xp.histogram(i, 18), xp.histogram(x.astype('f4'), 33, density=True)",
        "xp.histogram(n, [-1, 0, 0, 2]), xp.histogram(x[:0]), xp.histogram(k * 0, 3)",
        "xp.histogram(n, 4, (-1, 1), weights=i), xp.histogram(i, [-9, 0, 9], weights=z)",
        "[xp.histogram(x, e) for e in 'doane fd rice scott sqrt stone sturges'.split()]",
        "xp.histogram_bin_edges(x, 'auto', (-1, 2)), xp.histogram_bin_edges(i, 'auto')",
        "xp.histogram2d(x[0], i[1]), xp.histogram2d(x[0], x[1], [2, [0, 1, 3]], weights=w)",
        "xp.histogram2d(x[0], x[1], [-1, 0, 2], density=True)",
        "xp.histogramdd(x.T, (2, 3, 4), [(0, 1), None, (-1, 1)], True), xp.histogramdd(w, 3)",
    ],
)
def test_options(call):
    agrees(call, CPU, **values())


@pytest.mark.parametrize(
    "call",
    [
        "xp.nanmean(n, dtype='i4')",
        "xp.quantile(x, 1.5)",
        "xp.percentile(x, np.nan)",
        "xp.quantile(z, 0.5)",
        "xp.quantile(x, 0.5, method='middle')",
        "xp.quantile(x, 0.5, weights=abs(x))",
        "xp.quantile(x, 0.5, method='inverted_cdf', weights=x)",
        "xp.average(x, weights=w)",
        "xp.average(x, 0, w)",
        "xp.average(w, weights=w * 0)",
        "xp.cov(x[None])",
        "xp.cov(x, dtype='i4')",
        "xp.quantile(x, [[[0.5]]])",
        "xp.cov(x, fweights=w)",
        "xp.cov(x, aweights=-w)",
        "xp.bincount(i[0])",
        "xp.bincount(w)",
        "xp.bincount(k, w[1:])",
        "xp.bincount(k, minlength=-1)",
        "xp.histogram(n)",
        "xp.histogram(x, 0)",
        "xp.histogram(x, 2.5)",
        "xp.histogram(x, [1, 0])",
        "xp.histogram(x, 'best')",
        "xp.histogram(x, 'auto', weights=x)",
        "xp.histogram(x, 3, (1, 0))",
        "xp.histogramdd(x.T, (2, 2))",
        "xp.histogram2d(w, w[1:])",
    ],
)
def test_refusals(call):
    refuses(call, CPU, **values())
