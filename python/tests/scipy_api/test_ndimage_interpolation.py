"""ndimage's splines beside SciPy's, which get the images in double precision."""

import inspect
import warnings

import ferry.numpy as fnp
import numpy
import pytest
from ferry.scipy import ndimage
from ferry.scipy.ndimage import _interpolation
from random_images import image

reference = pytest.importorskip("scipy.ndimage")

MODES = ["constant", "nearest", "reflect", "mirror", "wrap"]
MODES += ["grid-constant", "grid-mirror", "grid-wrap"]
TYPES = ["u1", "u2", "f4", "f8"] * 3 + ["i1", "i2", "i4", "i8", "f2", "?", "c8", "c16"]


def check(name, x, *arguments, on="cpu", output=None, **keywords):
    wide = x.astype(numpy.promote_types(x.dtype, "f8"))
    given = fnp.asarray(x, device=on)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*grid_mode")
        expected = getattr(reference, name)(wide, *arguments, output=wide.dtype, **keywords)
        result = getattr(ndimage, name)(given, *arguments, output=output, **keywords)
    dtype = numpy.dtype(output or x.dtype)
    assert (result.dtype, result.shape, result.device) == (dtype, expected.shape, given.device)
    size = abs(expected[numpy.isfinite(expected)]).max(initial=100)
    single = all(t.itemsize <= 2 or t.char in "fF" for t in (x.dtype, dtype))
    # Coefficients of order 5 are up to 7.5 times the values for each axis, and round as such.
    error = (2e-6 if single else 1e-13) * size * (1 if keywords.get("order", 3) < 2 else 8)
    if dtype.kind in "fc":
        error += float(numpy.finfo(dtype).eps) * size
    else:
        ends = (0, 1) if dtype.kind == "b" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
        expected, error = numpy.clip(expected, *ends), error + 0.5
    context = f"{name} of {x.dtype}{x.shape} with {arguments} and {keywords}"
    numpy.testing.assert_allclose(
        result.get().astype(expected.dtype), expected, 0, error, err_msg=context
    )


def cases(seed, count, ranks=(1, 2, 3)):
    """A generator, an image that is tiny or has a long axis, and keywords."""
    rng = numpy.random.default_rng(seed)
    for case in range(count):
        shape = rng.integers(1, 9, rng.choice(ranks))
        if case % 3 == 0:
            shape[-1] = rng.integers(30, 200)
        x = image(rng, shape, rng.choice(TYPES))
        keywords = {"order": int(rng.integers(6)), "mode": str(rng.choice(MODES))}
        keywords |= {"cval": 3 + 2j if x.dtype.kind == "c" else 7.5, "prefilter": case % 5 > 0}
        if x.dtype.kind != "c" and case % 4 == 0:
            keywords["output"] = str(rng.choice(["u1", "i2", "f4", "f8"]))
        yield rng, x, keywords


def test_signatures_are_scipys():
    for name in _interpolation.__all__:
        ours, theirs = (
            inspect.signature(getattr(m, name)).parameters for m in (ndimage, reference)
        )
        described = [
            [(p.name, p.kind, p.default) for p in each.values()] for each in (ours, theirs)
        ]
        assert described[0] == described[1]


def test_spline_filters():
    for rng, x, keywords in cases(1, 100, (1, 2, 3, 4)):
        order, mode = keywords["order"], keywords["mode"]
        output = "c16" if x.dtype.kind == "c" else str(rng.choice(["f4", "f8"]))
        axis = int(rng.integers(-x.ndim, x.ndim))
        check("spline_filter1d", x, order=order, axis=axis, mode=mode, output=output)
        if order > 1:
            check("spline_filter", x, order=order, mode=mode, output=output)
    assert ndimage.spline_filter(fnp.ones(4, "u1", device="cpu")).dtype == "f8"
    assert ndimage.spline_filter(fnp.ones(4, "c8", device="cpu")).dtype == "c16"


def test_coordinates_anywhere():
    for rng, x, keywords in cases(2, 250):
        lengths = numpy.array(x.shape)[:, None]
        inside = rng.uniform(0.2, 0.7, (x.ndim, 128)) * (lengths - 1)
        around = rng.uniform(-3, 4, (x.ndim, 70)) * lengths
        ties = numpy.round(2 * around) / 2
        positions = numpy.hstack([inside, numpy.round(2 * inside) / 2, around, ties, 1000 * ties])
        check("map_coordinates", x, positions.astype(rng.choice(["f4", "f8", "i4"])), **keywords)


@pytest.mark.parametrize("mode", MODES)
def test_coordinates_that_are_huge_or_not_finite(mode):
    x = numpy.array([1.0, 2, 4, 8])
    # For the others SciPy casts a float that no integer holds, and gives what comes of that.
    agreed = [numpy.nan, -numpy.inf, 2.0**50, -(2.0**50)]
    for order in (0, 1, 3):
        check("map_coordinates", x, [agreed], order=order, mode=mode, cval=-7)
    given = fnp.asarray(x, device="cpu")
    far = ndimage.map_coordinates(given, [[1e30, numpy.inf]], order=0, mode=mode, cval=-7)
    assert far.tolist() == [8 if mode == "nearest" else -7] * 2


def test_affine_transforms():
    for rng, x, keywords in cases(3, 200):
        shape = (*rng.integers(1, 7, rng.integers(x.ndim)), rng.integers(1, 150))
        # Tenths put many positions within a rounding of an edge or a tie.
        matrix = rng.integers(-12, 13, (x.ndim, len(shape))) / 10
        offset = rng.integers(-20, 60, x.ndim) / 10
        check("affine_transform", x, matrix, offset, shape, **keywords)
        check("affine_transform", x, rng.integers(11, 30, x.ndim) / -10, offset, **keywords)
    homogeneous = [[0.8, 0.3, 1], [-0.2, 1.1, 2], [0, 0, 1]]
    check("affine_transform", image(rng, (9, 11), "f8"), homogeneous)
    check("affine_transform", image(rng, (9, 11), "f8"), homogeneous[:2])


def test_shifts_and_zooms():
    for rng, x, keywords in cases(4, 100, (1, 2, 3) * 3 + (4,)):
        if x.ndim == 4 and keywords["mode"] in ("nearest", "grid-constant"):
            keywords["order"] %= 2  # SciPy's padding would take seconds
        check(
            "shift", x, (2 * rng.integers(-20, 20, x.ndim) + 1) / rng.choice([2, 1, 7]), **keywords
        )
        zooms = [
            rng.choice([rng.integers(1, n) if n > 1 else 3, 2 * n + 1, n + 1]) / n for n in x.shape
        ]
        # SciPy forgets grid_mode for complex numbers.
        check("zoom", x, zooms, grid_mode=x.dtype.kind != "c" and rng.random() < 0.5, **keywords)
    check("zoom", image(rng, 20_000, "f4"), 1.5, order=0, mode="nearest", grid_mode=True)
    check("shift", image(rng, (9000, 2), "f8"), (2.25, 0))


def test_rotations():
    for rng, x, keywords in cases(5, 100, (2, 3, 4)):
        axes = rng.permutation(x.ndim)[:2] - rng.choice([0, x.ndim])
        angle = rng.choice([rng.uniform(-400, 400), 90 * rng.integers(-5, 6)])
        check("rotate", x, angle, axes, bool(rng.integers(2)), **keywords)


@pytest.mark.parametrize("channels", [(), (2,), (3,), (5,), (9,), (35,)])
def test_images_with_an_inside(channels):
    rng = numpy.random.default_rng(6)
    for dtype, order in zip(["u1", "f4", "u2", "f8"] * 3, [0, 1, 3] * 4, strict=True):
        x = image(rng, (20, 180, *channels), dtype)
        check("rotate", x, 3.3, reshape=False, order=order, mode=rng.choice(MODES))
        if len(channels) == 0 or order < 2:
            check("zoom", x, (0.7, 1.3, 1)[: x.ndim], order=order, mode="grid-constant", cval=5)


def test_many_positions_beyond_a_nearest_border():
    rng = numpy.random.default_rng(9)
    x = image(rng, (6, 7), "f4")
    positions = rng.uniform(-20, 26, (2, 40, 40))
    positions[1, 0, 0] = numpy.nan
    for order in range(6):
        check("map_coordinates", x, positions, order=order, mode="nearest")
    x[1, 1] = numpy.nan
    check("map_coordinates", x, positions, order=1, mode="nearest")
    check("affine_transform", x, [[0.3, 0.1], [0.2, 0.3]], -6.01, (50, 50), order=1, mode="nearest")


def test_an_axis_that_is_left_alone_does_not_mix():
    x = numpy.ones((6, 7, 3))
    x[..., 1] = numpy.nan
    result = ndimage.zoom(fnp.asarray(x, device="cpu"), (2, 2, 1), mode="mirror").get()
    numpy.testing.assert_allclose(result, numpy.broadcast_to([1, numpy.nan, 1], (12, 14, 3)))


def test_the_constant_is_exact():
    x = fnp.ones((5, 6), "f4", device="cpu")
    for mode in ("constant", "grid-constant"):
        assert (ndimage.shift(x, (40.3, 0.3), mode=mode, cval=0.7) == numpy.float32(0.7)).all()
        assert (ndimage.shift(x, (0.3, 40.3), mode=mode, cval=0.7) == numpy.float32(0.7)).all()
    check("shift", numpy.ones((5, 6)), 1.5, order=1, mode="grid-constant", cval=numpy.nan)


def test_outputs_views_and_empty_input():
    host = image(numpy.random.default_rng(7), (8, 9), "f8")
    x = fnp.asarray(host, device="cpu")
    same = ndimage.zoom(x, 1)
    same += 1
    numpy.testing.assert_allclose(
        ndimage.zoom(x.T[::-1, ::2], 2).get(), reference.zoom(host.T[::-1, ::2], 2), atol=1e-10
    )
    assert ndimage.shift(x, 0.5, output=x) is x
    numpy.testing.assert_allclose(x.get(), reference.shift(host, 0.5), atol=1e-10)
    check("geometric_transform", host, lambda at, by: (at[1] - by, at[0]), extra_arguments=(0.5,))
    check("zoom", host, 1, output="u1")
    empty = numpy.ones((0, 5), "f4")
    check("shift", empty, 1.5)
    check("zoom", empty, 2)
    check("spline_filter", empty, output="f4")
    check("rotate", empty, 30, order=1, cval=2)
    check("map_coordinates", host, numpy.ones((2, 0)))


def test_bad_arguments():
    x = fnp.ones((4, 5), device="cpu")
    four = fnp.ones((2, 2, 2, 2), device="cpu")
    for error, words, call in [
        (RuntimeError, "order", lambda: ndimage.zoom(x, 2, order=6)),
        (RuntimeError, "order", lambda: ndimage.spline_filter(x, 1)),
        (RuntimeError, "mode", lambda: ndimage.shift(x, 0, mode="edge")),
        (RuntimeError, "3 values", lambda: ndimage.shift(x, (1, 2, 3))),
        (RuntimeError, "no axes", lambda: ndimage.zoom(x[0, 0], 2)),
        (RuntimeError, "coordinates", lambda: ndimage.map_coordinates(x, [[1.0]])),
        (RuntimeError, "matrix", lambda: ndimage.affine_transform(x, numpy.eye(4))),
        (RuntimeError, "output has shape", lambda: ndimage.zoom(x, 2, output=x)),
        (ValueError, "homogeneous", lambda: ndimage.affine_transform(x, numpy.ones((3, 3)))),
        (ValueError, "not finite", lambda: ndimage.shift(x, numpy.nan)),
        (ValueError, "2 coordinates", lambda: ndimage.geometric_transform(x, lambda at: at[:1])),
        (ValueError, "negative", lambda: ndimage.zoom(x, -1)),
        (ValueError, "two axes", lambda: ndimage.rotate(x, 10, (1, -1))),
        (ValueError, "not finite", lambda: ndimage.rotate(x, numpy.inf)),
        (TypeError, "real", lambda: ndimage.map_coordinates(x, [[1j], [1]])),
        (NotImplementedError, "4 axes", lambda: ndimage.map_coordinates(four, numpy.ones((4, 1)))),
        (NotImplementedError, "4 axes", lambda: ndimage.affine_transform(four, numpy.ones((4, 4)))),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_each_function_on_a_device(device):
    rng = numpy.random.default_rng(8)
    x = image(rng, (20, 150), "f4")
    check("zoom", x, 1.4, on=device, order=1)
    check("rotate", x, 4, on=device, order=1)
    check("map_coordinates", x, rng.uniform(-5, 30, (2, 9, 11)), on=device)
