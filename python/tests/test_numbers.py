"""Numbers near their types' limits, against Python's exact arithmetic and NumPy."""

import bisect
import itertools
import math
import operator

import dask.array
import ferry
import ml_dtypes
import numpy as np
import pytest
import scipy.optimize
import xarray

T = 1_700_000_000
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge]
BOUNDS = [
    *(-math.inf, -(10**400), -(2**63) - 1, -(2.0**63), -129, -1, -0.5, 0, 0.5, 127.5, 255, 256),
    *(T + 0.5, T + 1.0, 2**53 + 1, 2**63 - 1, 2.0**63, 2**64 - 1, 2**64, 2**70, math.inf),
]
MODEST_BOUNDS = [b for b in BOUNDS if not 2**53 <= abs(b) < math.inf]


def integer_types(device):
    return INTEGERS if device == "cpu" else ["uint8", "int64"]


def awkward_integers(name):
    limits = np.iinfo(name)
    near = [-1, 0, 1, 127, 128, T, T + 1, 2**53, 2**53 + 1, limits.min, limits.max - 1, limits.max]
    return sorted({n for n in near if limits.min <= n <= limits.max})


@pytest.mark.parametrize("compare", COMPARISONS)
def test_integers_compare_exactly_with_a_list(device, compare):
    for name, listed in itertools.product(integer_types(device), [BOUNDS, MODEST_BOUNDS]):
        values, bounds = awkward_integers(name), [*listed, math.nan]
        x = ferry.asarray(values, dtype=name, device=device)[:, None]
        assert compare(x, bounds).tolist() == [[compare(a, b) for b in bounds] for a in values]
        assert compare(bounds, x).tolist() == [[compare(b, a) for b in bounds] for a in values]


@pytest.mark.parametrize("name", ["float16", "float32", "float64"])
@pytest.mark.parametrize("compare", COMPARISONS)
def test_floats_compare_exactly_with_integers_beyond_64_bits(name, compare):
    x = ferry.asarray([-math.inf, -(2.0**70), 0, 2.0**70, math.inf, math.nan], dtype=name)
    for n in (2**70 - 1, 2**70, 2**70 + 1, -(2**70) - 1, 10**400, -(10**400)):
        assert compare(x, n).tolist() == [compare(a, n) for a in x.tolist()]
    assert ferry.less(2**70, 2**70 + 1) and ferry.greater(2**70, x).tolist()[:3] == [True] * 3


def test_integers_are_searched_exactly_with_a_list(device):
    for name in integer_types(device):
        values = awkward_integers(name)
        x = ferry.asarray(values, dtype=name, device=device)
        for side, search in [("left", bisect.bisect_left), ("right", bisect.bisect_right)]:
            found = ferry.searchsorted(x, [*BOUNDS, math.nan], side=side)
            assert found.tolist() == [*(search(values, b) for b in BOUNDS), len(values)]
            found = ferry.searchsorted(BOUNDS, x, side=side)
            assert found.tolist() == [search(BOUNDS, a) for a in values]
        assert ferry.searchsorted(x, [-1, 256]).tolist() == [
            bisect.bisect_left(values, b) for b in (-1, 256)
        ]
        assert ferry.isin(x, BOUNDS).tolist() == [a in BOUNDS for a in values]
        assert ferry.isin(BOUNDS, x, invert=True).tolist() == [b not in values for b in BOUNDS]


@pytest.mark.parametrize(
    "bins",
    [
        [T - 0.5, T + 0.5, T + 1.0],
        [-math.inf, -0.5, 0.25, 0.5, 255, 1e30],
        [1e20, 1e21],
        [-3, -0.5],
    ],
)
def test_integers_fall_exactly_into_listed_bins(device, bins):
    for name in integer_types(device):
        values = awkward_integers(name)
        counts, edges = ferry.histogram(ferry.asarray(values, dtype=name, device=device), bins)
        places = [bisect.bisect_right(bins[:-1], a) - 1 for a in values if a <= bins[-1]]
        assert counts.tolist() == [places.count(i) for i in range(len(bins) - 1)]
        assert (edges.tolist(), edges.device, counts.device) == (bins, device, device)
    with pytest.raises(ValueError, match="edges"):
        ferry.histogram(ferry.arange(3, device=device), [1.5, 0.5])


def test_lists_skip_a_type_that_would_lose_them():
    top = ferry.asarray([2**64 - 2], dtype="uint64")
    assert ferry.add(top, [1]).tolist() == ferry.where(top > 0, [2**64 - 1], top).tolist()
    assert ferry.take(top, [-1]).tolist() == [2**64 - 2]
    assert (ferry.ones(1, dtype="float64") * [2**70]).item() == 2**70
    assert (ferry.asarray([200], dtype="uint8") * [2]).item() == 400


def test_numpy_integers_keep_their_type_and_its_floats_are_weak(device):
    x = ferry.asarray([200], dtype="uint8", device=device)
    for result in (x * np.int64(2), np.int64(2) * x, ferry.multiply(x, np.int64(2))):
        assert (result.tolist(), result.dtype, result.device) == ([400], ferry.int64, device)
    assert (x + np.int8(-1)).dtype is ferry.result_type(x, np.int8(1)) is ferry.int16
    assert ferry.full(1, np.int8(3), device=device).dtype is ferry.int8
    half = ferry.ones(1, dtype="float16", device=device)
    for scalar in (np.float32(2), np.float64(2), np.longdouble(2), ml_dtypes.bfloat16(2)):
        assert (half * scalar).dtype is ferry.float16
    assert ferry.result_type(half, np.float32(2)) is ferry.float16
    assert ferry.clip(x, np.int64(-5), np.int64(300)).tolist() == [200]
    assert (ferry.ones(1, dtype="uint64", device=device) == np.int64(1)).item()


@pytest.mark.parametrize(
    ("ends", "name"),
    [
        ((2**63, 2**63 + 2), "uint64"),
        ((2**64 - 2, 2**64), "uint64"),
        ((2**64 - 1, -1, -(2**63) - 1), "uint64"),
        ((2**63 - 2, 2**63), "int64"),
        ((-(2**63) + 1, -(2**63) - 1, -1), "int64"),
        ((5, 2**70, 2**70), "int8"),
        ((2**70, 0), "uint8"),
    ],
)
def test_ranges_reach_the_ends_of_their_type(device, ends, name):
    x = ferry.arange(*ends, dtype=name, device=device)
    assert (x.tolist(), x.dtype.name) == (list(range(*ends)), name)


@pytest.mark.parametrize("dtype", ferry._dtypes.ALL)
def test_types_are_understood_by_numpy(dtype):
    theirs = np.dtype(ml_dtypes.bfloat16 if dtype is ferry.bfloat16 else dtype.name)
    assert np.dtype(dtype) == np.zeros(1, dtype).dtype == theirs
    assert (dtype.type, dtype.char) == (theirs.type, theirs.char)
    for same in (dtype.name, theirs, theirs.type):
        assert dtype == same and same == dtype and dtype in [same]
    for other in (None, "text", 4, str, np.dtype("U1"), np.dtype(">f4"), np.floating):
        assert dtype != other
    assert [each for each in ferry._dtypes.ALL if each == theirs] == [dtype]
    assert {dtype.name: 1}[dtype] == 1 and (dtype == "f2") == (dtype is ferry.float16)


def test_xarray_and_dask_take_arrays():
    x = ferry.asarray([1.0, 2.0, 3.0])
    labelled = xarray.DataArray(x)
    kept = labelled.where(labelled > 1).data
    assert kept.dtype is ferry.float32 and ferry.isnan(kept[0]) and kept[1:].tolist() == [2, 3]
    assert (dask.array.from_array(x, chunks=2) * 2).sum().compute() == 12


def test_scipy_minimizes_from_an_array():
    start = ferry.zeros(2, dtype="float64")
    found = scipy.optimize.minimize(lambda p: float(((p - 3) ** 2).sum()), start)
    np.testing.assert_allclose(found.x, 3, rtol=1e-5)


def test_round(device):
    halves = ferry.asarray([0.5, 1.5, 2.5, -2.5], device=device)
    assert [round(x) for x in halves] == round(halves).tolist() == [0, 2, 2, -2]
    assert type(round(halves[0])) is int
    values = np.float32([1.2345, -98765.4, 0.125, 25, math.inf])
    for digits in (-1, 0, 2):
        result = round(ferry.asarray(values, device=device), digits)
        np.testing.assert_array_equal(result.get(), values.round(digits), strict=True)


def test_round_does_not_overflow_on_the_way():
    x = ferry.asarray([3e38, 0.5])
    assert round(x, 2).tolist() == round(x, 400).tolist() == x.tolist()
    assert round(x, -400).tolist() == [0, 0]
    assert round(ferry.asarray(60000, dtype="float16"), 1) == 60000
    assert round(ferry.asarray(0.25 + 1.75j), 1) == 0.2 + 1.8j
    for name in INTEGERS:
        limits = np.iinfo(name)
        values = [
            n for n in (-25, -15, -14, 5, 15, 16, 25, 2**62 + 1) if limits.min <= n <= limits.max
        ]
        for digits in (1, -1, -2, -18, -30):
            result = round(ferry.asarray(values, dtype=name), digits)
            assert result.tolist() == [round(n, digits) for n in values]
    big = ferry.asarray(2**62 + 1)
    assert round(big) == math.floor(big) == math.ceil(big) == math.trunc(big) == 2**62 + 1


def test_divmod(device):
    x = ferry.asarray([7, -7], device=device)
    assert [part.tolist() for part in divmod(x, 2)] == [[3, -4], [1, 1]]
    for left in (9, np.array([9, 9])):
        assert [part.tolist() for part in divmod(left, x)] == [[1, -2], [2, -5]]


@pytest.mark.parametrize("compare", COMPARISONS)
def test_integers_compare_exactly_with_any_number(device, compare):
    for name in integer_types(device):
        values = awkward_integers(name)
        x = ferry.asarray(values, dtype=name, device=device)
        for bound in [*BOUNDS, math.nan] if device == "cpu" else [-1, 256, T + 0.5, 2**70]:
            assert compare(x, bound).tolist() == [compare(a, bound) for a in values]
            assert compare(bound, x).tolist() == [compare(bound, a) for a in values]


def test_integers_are_searched_exactly_with_any_number(device):
    for name in integer_types(device):
        values = awkward_integers(name)
        x = ferry.asarray(values, dtype=name, device=device)
        for bound in BOUNDS if device == "cpu" else [256, T + 0.5]:
            assert ferry.searchsorted(x, bound) == bisect.bisect_left(values, bound)
            assert ferry.searchsorted(x, bound, side="right") == bisect.bisect_right(values, bound)
            assert ferry.isin(x, bound).tolist() == [a == bound for a in values]


def test_integer_arrays_meet_float_arrays_exactly(device):
    x = ferry.asarray([T, T + 1, T + 129], device=device)
    edges = ferry.asarray([T, T + 128], dtype="float32", device=device)
    assert (x > edges[0]).tolist() == [False, True, True]
    assert ferry.isin(x, edges).tolist() == [True, False, False]
    assert ferry.searchsorted(edges, x).tolist() == [0, 1, 2]
    assert ferry.histogram(x, edges)[0].tolist() == [2]


def test_statistics_of_integers_lose_only_their_rounding(device):
    assert ferry.std(ferry.asarray([T + 1] * 3, device=device)) == 0
    x = ferry.asarray([2**62 + 1, 2**62 + 3], device=device)
    assert (ferry.var(x).item(), x.std().item(), x.mean().item()) == (1, 1, 2**62)
    assert ferry.mean(ferry.asarray([T + 1, -T], device=device)) == 0.5


def test_no_result_passes_through_a_narrower_type(device):
    def array(value, name=None):
        return ferry.asarray([value], dtype=name, device=device)

    assert (array(100000, "int32") / array(10, "float16")).item() == 10000
    assert array(2**30 + 2**22 + 1).astype("bfloat16").item() == 2**30 + 2**23
    assert (array(3e38 + 3e38j) / array(3e38 + 3e38j)).item() == 1
    line = ferry.linspace(0.1j, 0.1 + 0.3j, 2, dtype="complex128", device=device)
    assert line.tolist() == [0.1j, 0.1 + 0.3j]
    for end in (np.complex64(2j), np.asarray(2j), array(2j)[0]):
        assert ferry.linspace(0, end, 3, device=device).tolist() == [0, 1j, 2j]


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "int64", "float32", "float64"])
def test_elements_calculate_as_numpys_scalars_do(device, dtype):
    data = np.random.default_rng(16).integers(1, 11, 6).astype(dtype)
    x = ferry.asarray(data, device=device)
    assert x[0] == data[0]
    updates = [operator.iadd, operator.imul]
    for function in [operator.add, operator.mul, operator.lt, operator.ne, *updates]:
        for i, k in itertools.product(range(3), repeat=2):
            for ours, theirs in [(x[k], data[k]), (k, k), (data[k], data[k])]:
                result, expected = function(x[i], ours), function(data[i], theirs)
                assert (result.item(), result.dtype, result.shape) == (expected, expected.dtype, ())
                assert (bool(result), result.device) == (bool(expected), device)
    assert x.tolist() == data.tolist()


def test_an_element_is_one_array_however_it_is_written(device):
    x = ferry.asarray([5, 7], device=device)
    assert x[1] == 7
    element = same = x[0]
    element += x[1]
    assert same.item() == 12
    product, view = x * element, element.reshape(1)
    element -= 2
    assert view.tolist() == [10]
    view[0] = 3
    assert (int(same), (same + 1).item(), x[same - 2].item()) == (3, 4, 7)
    assert (product.tolist(), x.tolist()) == ([60, 84], [5, 7])
    element = x[0]
    with pytest.raises(TypeError, match="cannot be stored in place"):
        element /= 2
    with pytest.raises(OverflowError):
        x.astype("int8")[0] + 128
