"""Order filters and morphology, beside SciPy."""

import inspect

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from ferry.scipy import ndimage
from ferry.scipy.ndimage import _bands, _grey, _morphology, _ranks

reference = pytest.importorskip("scipy.ndimage")

MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]
TYPES = ["u1", "i1", "u2", "i2", "i4", "u4", "i8", "f4", "f8"]
GREY = _grey.__all__


def check(name, x, *arguments, expected=None, **keywords):
    result = getattr(ndimage, name)(fnp.asarray(x), *arguments, **keywords)
    if expected is None:
        expected = getattr(reference, name)(x, *arguments, **keywords)
    assert isinstance(result, fnp.ndarray)
    message = f"{name} {x.shape} {x.dtype} {arguments} {keywords}"
    np.testing.assert_array_equal(np.asarray(result), expected, message, strict=True)


def random_window(random):
    """An image's shape, a window's, and the keywords that place it."""
    ndim = random.integers(1, 5)
    axes = np.sort(random.permutation(ndim)[: random.integers(1, 4)]).tolist()
    sides = random.integers(1, 6, len(axes))
    origin = (random.integers(0, sides) - sides // 2).tolist()
    return tuple(random.integers(3, 9, ndim)), tuple(sides), {"origin": origin, "axes": axes}


def random_case(random):
    shape, sides, keywords = random_window(random)
    x = random.uniform(0, 120, shape).astype(random.choice(TYPES))
    keywords |= {"mode": str(random.choice(MODES)), "cval": 7}
    footprint = random.random(sides) < 0.7
    keywords |= (
        {"footprint": footprint} if footprint.any() and random.integers(2) else {"size": sides}
    )
    return (x.T.copy().T if random.integers(3) == 0 else x), sides, keywords


def saturated(values, dtype):
    if dtype.kind == "f":
        return values.astype(dtype)
    return np.clip(np.rint(values), np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


@pytest.mark.parametrize("name", [*_ranks.__all__, *GREY, *_morphology.__all__])
def test_the_signature_is_scipys(name):
    ours, theirs = (inspect.signature(getattr(m, name)).parameters for m in (ndimage, reference))
    assert [(p.name, p.kind, p.default) for p in ours.values()] == [
        (p.name, p.kind, p.default) for p in theirs.values()
    ]


def test_order_filters():
    random = np.random.default_rng(1)
    for _ in range(150):
        x, sides, keywords = random_case(random)
        # SciPy's ranks of a vector take every place of a footprint for a member.
        if x.ndim == 1 and "footprint" in keywords:
            x = x[:, None]
        for name in ("minimum_filter", "maximum_filter", "median_filter"):
            check(name, x, **keywords)
        taps = np.sum(keywords.get("footprint", np.ones(sides, int)))
        # SciPy loses the axes of a first or last rank's window.
        if len(sides) == x.ndim:
            check("rank_filter", x, random.integers(-taps, taps), **keywords)
            check("percentile_filter", x, random.integers(-10, 11) * 10, **keywords)
        line = (sides[0] * 5, keywords["axes"][0], None, keywords["mode"], 7, keywords["origin"][0])
        check("minimum_filter1d", x, *line)
        check("maximum_filter1d", x, *line)


def test_boxes_of_many_axes_and_modes():
    x = np.random.default_rng(2).random((4, 5, 3, 6, 7))
    check("maximum_filter", x, (2, 3, 2, 4, 9), mode=MODES, cval=0.5)
    check("minimum_filter", x, (2, 5), axes=(-1, 1), origin=(-1, 2), mode=["wrap", "mirror"])
    check("minimum_filter", x, 1)
    check("grey_closing", x, 2, output="f4")
    check(
        "maximum_filter",
        x[0, 0, 0],
        10**6,
        mode="nearest",
        expected=np.full((6, 7), x[0, 0, 0].max()),
    )


def test_a_short_last_axis():
    random = np.random.default_rng(8)
    x = random.random((2, 20, 30, 3))
    footprint = random.random((2, 4, 3)) < 0.6
    check("median_filter", x[0], footprint=footprint, origin=(0, 1, -1))
    check("grey_opening", x, structure=random.random((2, 4, 3)), axes=(1, 2, 3))
    check("maximum_filter", x, (2, 3, 4, 2), mode=MODES[:4], cval=0.9)
    check("minimum_filter1d", x, 2)
    check("binary_dilation", x[0] > 0.9, footprint, 2, x[1] > 0.2, brute_force=True)
    check("binary_fill_holes", x[0] > 0.3)


def test_axes_in_another_order():
    x = np.random.default_rng(9).random((6, 7, 8))
    for axes in [(2, 0), (1, 2, 0)]:
        sides, origin = (3, 4, 5)[: len(axes)], (1, 0, -1)[: len(axes)]
        for name in ("median_filter", "minimum_filter", "grey_dilation"):
            check(name, x, size=sides, origin=origin, axes=axes)
            check(name, x, footprint=np.ones(sides), origin=origin, axes=axes)


def test_a_constant_that_only_the_result_holds():
    x = np.arange(48).reshape(2, 2, 3, 4)
    check("maximum_filter", x.astype("u1"), 2, output="f4", mode="constant", cval=300.5)


@pytest.mark.parametrize("dtype", ["i8", "u8"])
@pytest.mark.parametrize("output", ["i8", "u8", "i4", "u1", "?", "f8"])
def test_long_integers_are_exact_until_they_saturate(dtype, output):
    own = np.iinfo(dtype)
    values = [own.min, own.max, own.max - 3, own.max - 1, 5, 2**62 + 1, own.min + 2, own.min, 0]
    x, middle = np.array(values, dtype), np.array(values, object)
    windows = np.array([[values[0], *values[:-1]], values, [*values[1:], values[-1]]], object)
    least, most = windows.min(0), windows.max(0)
    for name, exact in [
        ("grey_erosion", least),
        ("morphological_gradient", most - least),
        ("morphological_laplace", most + least - 2 * middle),
    ]:
        if output != "f8":
            ends = (0, 1) if output == "?" else (np.iinfo(output).min, np.iinfo(output).max)
            exact = exact.clip(*ends)
        check(name, x, 3, output=output, expected=exact.astype(output))


def test_memory_stays_within_two_images():
    x = fnp.zeros((200, 200, 200), "u1").T
    ferry.eval(x)
    ferry.reset_peak_memory()
    before = ferry.memory_stats().used
    ferry.eval(ndimage.grey_opening(x, 41))
    assert ferry.memory_stats().peak_used - before <= 3 * x.nbytes


def test_holes_of_a_large_image_take_little_beyond_their_labels():
    host = np.random.default_rng(10).random((2048, 1100)) < 0.4
    x = fnp.asarray(host)
    ferry.reset_peak_memory()
    before = ferry.memory_stats().used
    filled = ndimage.binary_fill_holes(x).get()
    assert ferry.memory_stats().peak_used - before <= 12 * x.size
    np.testing.assert_array_equal(filled, reference.binary_fill_holes(host))


@pytest.mark.parametrize("name", GREY)
def test_grey_morphology(name):
    random = np.random.default_rng(3)
    for trial in range(30):
        x, sides, keywords = random_case(random)
        x = np.floor(x / 4 + 40).astype(x.dtype)
        if trial % 2:
            keywords["structure"] = random.integers(-5, 6, sides)
        exact = getattr(reference, name)(x.astype(float), **keywords)
        check(name, x, expected=saturated(exact, x.dtype), **keywords)


@pytest.mark.parametrize("mode", MODES)
def test_bands_of_integers_under_fractional_heights(mode, monkeypatch):
    random = np.random.default_rng(11)
    x = random.integers(0, 256, (90, 7), "u1")
    keywords = {"structure": random.random((4, 3)) * 9, "mode": mode, "origin": (-2, 0)}
    whole = ndimage.grey_opening(x, **keywords).get()
    monkeypatch.setattr(_bands, "_LEAST_BAND", 16)
    check("grey_opening", x, expected=whole, **keywords)


def test_integers_round_and_saturate():
    x = np.array([0, 3, 250, 255, 100], "u1")
    for heights in ([10, 0, 300], [0.5, 1.5, -7.25]):
        for name in ("grey_erosion", "grey_dilation"):
            exact = getattr(reference, name)(x.astype(float), structure=heights)
            check(name, x, structure=heights, expected=saturated(exact, x.dtype))
            check(name, x, structure=heights, output=float, expected=exact)


@pytest.mark.parametrize("name", ["erosion", "dilation", "opening", "closing"])
def test_binary_morphology(name):
    random = np.random.default_rng(4)
    for trial in range(100):
        shape, sides, keywords = random_window(random)
        x = (random.random(shape) < random.choice([0.05, 0.5, 0.95])) * 0.5
        structure = random.random(sides) < random.choice([0.5, 1])
        iterations = int(random.integers(0, 4))
        if iterations == 0:
            structure[tuple(np.add(keywords["origin"], np.floor_divide(sides, 2)))] = True
        if trial % 3 == 0:
            structure, keywords["origin"] = None, 0
        if trial % 2:
            keywords["mask"] = random.random(shape) < 0.7
        keywords |= {"border_value": int(random.integers(2)), "brute_force": True}
        check(f"binary_{name}", x, structure, iterations, **keywords)


def test_what_is_made_of_binary_morphology():
    random = np.random.default_rng(5)
    for trial in range(40):
        shape, sides, keywords = random_window(random)
        x, axes = random.random(shape) < 0.6, keywords["axes"]
        first, second = random.random((2, *sides)) < 0.15
        check("binary_hit_or_miss", x, first, second, origin1=keywords["origin"], axes=axes)
        check("binary_hit_or_miss", x, axes=axes)
        structure = reference.generate_binary_structure(len(axes), trial % 4)
        check("binary_fill_holes", x, structure, axes=axes)
        seeds = random.random(shape) < 0.03
        check("binary_propagation", seeds, structure, x, border_value=trial % 2, axes=axes)


def test_structures():
    for rank in range(4):
        for connectivity in range(4):
            ours, theirs = (
                m.generate_binary_structure(rank, connectivity) for m in (ndimage, reference)
            )
            np.testing.assert_array_equal(ours, theirs, strict=True)
    structure = np.array([[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 1]])
    for count in (1, 2, 3):
        ours, theirs = (
            m.iterate_structure(structure, count, (1, -1)) for m in (ndimage, reference)
        )
        np.testing.assert_equal(ours, theirs)


def test_outputs_and_odd_inputs():
    host = np.random.default_rng(6).random((5, 6)) * 99
    x = fnp.asarray(host)
    assert ndimage.median_filter(x, 3, output=x) is x
    np.testing.assert_array_equal(np.asarray(x), reference.median_filter(host, 3))
    expected = np.rint(reference.maximum_filter(host, 2)).astype("u1")
    check("maximum_filter", host, 2, output=np.uint8, expected=expected)
    assert not fnp.shares_memory(ndimage.minimum_filter(x, 1), x)
    flags = fnp.empty((5, 6), "i4")
    assert ndimage.binary_dilation(host > 90, output=flags) is flags
    np.testing.assert_array_equal(np.asarray(flags), reference.binary_dilation(host > 90))
    check("white_tophat", host > 50, 2)
    for odd in (np.empty((0, 4)), np.array(3.0)):
        check("median_filter", odd, 3, expected=odd)
        check("binary_fill_holes", odd, expected=odd != 0)


def test_bad_arguments():
    x = fnp.zeros((4, 4))
    for error, words, call in [
        (RuntimeError, "size or a footprint", lambda: ndimage.median_filter(x)),
        (ValueError, "or a structure", lambda: ndimage.grey_opening(x)),
        (ValueError, "no members", lambda: ndimage.minimum_filter(x, footprint=np.zeros((2, 2)))),
        (RuntimeError, "suit 2 axes", lambda: ndimage.binary_erosion(x, [1, 1])),
        (RuntimeError, "no rank 9", lambda: ndimage.rank_filter(x, 9, 3)),
        (RuntimeError, "101", lambda: ndimage.percentile_filter(x, 101, 3)),
        (ValueError, "origin", lambda: ndimage.maximum_filter(x, 3, origin=2)),
        (RuntimeError, "positive", lambda: ndimage.maximum_filter1d(x, 0)),
        (RuntimeError, "mask", lambda: ndimage.binary_dilation(x, mask=[1, 0, 1, 1])),
        (TypeError, "real", lambda: ndimage.binary_fill_holes(x + 1j)),
        (TypeError, "integer", lambda: ndimage.binary_dilation(x, iterations=1.5)),
        (NotImplementedError, "4 spatial", lambda: ndimage.median_filter(x.reshape(2, 2, 2, 2), 2)),
    ]:
        with pytest.raises(error, match=words):
            call()
    with pytest.warns(UserWarning, match="ignoring size"):
        ndimage.minimum_filter(x, 3, np.eye(2))


def test_on_a_driver(pocl):
    host = np.random.default_rng(7).integers(0, 256, (20, 30), "u1")
    x = fnp.asarray(ferry.asarray(host, device=pocl))
    for name in ("minimum_filter", "maximum_filter", "median_filter", "grey_opening"):
        result = getattr(ndimage, name)(x, 3)
        assert result.device == x.device
        np.testing.assert_array_equal(np.asarray(result), getattr(reference, name)(host, 3))
    result = ndimage.binary_closing(fnp.asarray(ferry.asarray(host > 99, device=pocl)))
    np.testing.assert_array_equal(np.asarray(result), reference.binary_closing(host > 99))
