"""ndimage's linear filters beside SciPy's, which get the images in double precision."""

import inspect

import ferry
import ferry.numpy as fnp
import numpy
import pytest
from ferry.scipy import ndimage
from ferry.scipy.ndimage import _bands, _derivatives, _filters
from random_images import image

reference = pytest.importorskip("scipy.ndimage")

MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]
TYPES = ["u1", "u2", "f4", "f8", "i1", "i2", "i4", "u4", "i8", "f2", "?", "c8", "c16"]


def check(name, x, *arguments, on="cpu", output=None, **keywords):
    wide = x.astype(numpy.promote_types(x.dtype, "f8"))
    expected = getattr(reference, name)(wide, *arguments, **keywords)
    given = fnp.asarray(x, device=on)
    result = getattr(ndimage, name)(given, *arguments, output=output, **keywords)
    dtype = numpy.dtype(output or x.dtype)
    if expected.dtype.kind == "c":
        dtype = numpy.promote_types(dtype, "c8")
    assert (result.dtype, result.shape, result.device) == (dtype, x.shape, given.device)
    finite = abs(expected[numpy.isfinite(expected)])
    single = all(t.itemsize <= 2 or t.char in "fF" for t in (x.dtype, dtype))
    error = (2e-6 if single else 1e-13) * max(1000, finite.max(initial=0))
    if dtype.kind in "fc":
        error += numpy.finfo(dtype).eps * finite.max(initial=0)
    else:
        ends = (0, 1) if dtype.kind == "b" else (numpy.iinfo(dtype).min, numpy.iinfo(dtype).max)
        expected, error = numpy.clip(expected, *ends), error + 0.5
    context = f"{name} of {x.dtype}{x.shape} with {arguments} and {keywords}"
    numpy.testing.assert_allclose(
        result.get().astype(expected.dtype), expected, 0, float(error), err_msg=context
    )


def cases(seed, count, most_rank=4):
    """A generator, an image, some of its axes in any order, and keywords that all filters take."""
    rng = numpy.random.default_rng(seed)
    for _ in range(count):
        shape = rng.integers(1, 8, rng.integers(1, most_rank + 1))
        shape[rng.integers(len(shape))] = rng.choice(
            [0, 1, 2, 9, 40, 150], p=[0.03, 0.07] + [0.225] * 4
        )
        x = image(rng, shape, rng.choice(TYPES))
        axes = rng.permutation(x.ndim)[: rng.integers(1, x.ndim + 1)].tolist()
        output = rng.choice([None, None, "f4", "f8", "u1", "i2"]) if x.dtype.kind != "c" else None
        cval = rng.choice([0, 7.5]).item() * (1 - 2j if x.dtype.kind == "c" else 1)
        yield rng, x, axes, {"output": output, "cval": cval}


def origins(rng, sizes):
    return [int(rng.integers(size)) - size // 2 for size in sizes]


def modes(rng, count):
    return rng.choice(MODES, count).tolist()


def test_the_signatures_are_those_of_scipy():
    for name in _filters.__all__ + _derivatives.__all__:
        ours, theirs = (
            [(p.name, p.kind, p.default) for p in inspect.signature(f).parameters.values()]
            for f in (getattr(ndimage, name), getattr(reference, name))
        )
        assert ours == theirs, name


@pytest.mark.parametrize("name", ["correlate", "convolve"])
def test_dense_weights(name):
    for rng, x, axes, shared in cases(1, 150):
        axes = sorted(axes[:3])
        # SciPy reads outside an image that it reflects several times.
        sizes = [int(rng.integers(1, min(7, 2 * x.shape[axis] + 2))) for axis in axes]
        weights = (
            rng.uniform(-1, 1, sizes) * (rng.random(sizes) < 0.8) / numpy.sqrt(numpy.prod(sizes))
        )
        if shared["output"] is None and x.dtype.char in "fdFD" and rng.random() < 0.5:
            weights = weights + 1j * rng.uniform(-1, 1, sizes)
        check(
            name, x, weights, mode=modes(rng, 1)[0], origin=origins(rng, sizes), axes=axes, **shared
        )


@pytest.mark.parametrize("name", ["correlate1d", "convolve1d"])
def test_a_list_of_weights(name):
    for rng, x, axes, shared in cases(2, 150):
        size = int(rng.choice([1, 2, 3, 4, 11, 30]))
        weights = rng.uniform(-1, 1, size) if rng.random() < 0.7 else numpy.full(size, -0.3)
        if shared["output"] is None and x.dtype.char in "fdFD" and rng.random() < 0.5:
            weights = weights + 1j * rng.uniform(-1, 1, size)
        check(
            name,
            x,
            weights,
            axes[0],
            mode=modes(rng, 1)[0],
            origin=origins(rng, [size])[0],
            **shared,
        )


def test_gaussians():
    for rng, x, axes, shared in cases(3, 200, 5):
        sigma = rng.choice([0, 0.8, 1.5, 4], len(axes)).tolist()
        order = rng.choice([0, 0, 0, 1, 2, 3], len(axes)).tolist()
        radius = rng.choice([None, None, 0, 3], len(axes)).tolist()
        keywords = {"truncate": rng.uniform(1, 4), "mode": modes(rng, len(axes)), **shared}
        check("gaussian_filter", x, sigma, order, radius=radius, axes=axes, **keywords)
    check("gaussian_filter1d", image(rng, (9, 30), "f8"), 2.5, 0, 5)
    check("gaussian_filter", image(rng, (9, 30), "f4"), 3000)
    check("gaussian_filter", image(rng, (), "f4"), 1)
    check("convolve", image(rng, (), "f4"), 2.5)


def test_means():
    for rng, x, axes, shared in cases(4, 200, 5):
        sizes = rng.choice([1, 2, 3, 10, 13, 37, 140], len(axes)).tolist()
        keywords = {"mode": modes(rng, len(axes)), "origin": origins(rng, sizes), **shared}
        check("uniform_filter", x, sizes, axes=axes, **keywords)
    check("uniform_filter1d", image(rng, (50, 3), "u1"), 12, 0, origin=-6)


def test_derivatives():
    for rng, x, axes, shared in cases(5, 70):
        check(rng.choice(["sobel", "prewitt"]), x, axes[0], mode=modes(rng, x.ndim), **shared)
        check("laplace", x, mode=modes(rng, len(axes)), axes=axes, **shared)
        check(
            "gaussian_laplace", x, 1.2, mode=modes(rng, len(axes)), axes=axes, truncate=3, **shared
        )
        if x.dtype.kind != "c":
            check(
                "gaussian_gradient_magnitude",
                x,
                1.2,
                mode=modes(rng, len(axes)),
                axes=axes,
                **shared,
            )


def test_derivatives_of_the_callers():
    x = image(numpy.random.default_rng(6), (12, 17), "f8")

    def both(module):
        def second(x, axis, output, mode, cval, scale, *, shift):
            return module.correlate1d(x, [scale, 2, 1], axis, output, mode, cval, shift)

        extras = {"extra_arguments": (3,), "extra_keywords": {"shift": 1}}
        return (
            module.generic_laplace(x, second, None, ["wrap", "constant"], 2, **extras),
            module.generic_gradient_magnitude(x, module.sobel),
        )

    with ferry.Device("cpu"):
        for ours, theirs in zip(both(ndimage), both(reference), strict=True):
            numpy.testing.assert_allclose(ours.get(), theirs, atol=1e-11)


def test_bands_meet_every_border(monkeypatch):
    monkeypatch.setattr(_bands, "_LEAST_BAND", 16)
    rng = numpy.random.default_rng(9)
    for mode in MODES:
        for shape in [(70, 5), (3, 61)]:
            x, shared = image(rng, shape, "u1"), {"cval": 7.5, "output": "f4"}
            check("gaussian_laplace", x, 1, mode=[mode, "wrap"], **shared)
            check("gaussian_gradient_magnitude", x, (0.7, 1), mode=mode, radius=3, **shared)
            check("sobel", x, mode=["constant", mode], **shared)
            x = image(rng, shape, "i4")
            check("correlate", x, rng.random((4, 3)), mode=mode, origin=(-2, 1))
            check("convolve1d", x, rng.random(4), int(shape[1] > 5), mode=mode, origin=1)
            check("laplace", x, mode=mode)
        x = image(rng, (2, 50, 3, 2), "u1")
        check("uniform_filter", x, (2, 4, 3, 2), mode=mode, origin=(0, -2, 1, 0))
        check("gaussian_filter", x, (1, 0, 1, 1), mode=mode)
        check("laplace", x, mode=mode, output="i2")


@pytest.mark.parametrize(
    "call",
    [
        lambda x: ndimage.gaussian_laplace(x, 1),
        lambda x: ndimage.gaussian_gradient_magnitude(x, 1),
        lambda x: ndimage.sobel(x, mode="constant", cval=3),
        lambda x: ndimage.laplace(x.view("i4")),
        lambda x: ndimage.grey_opening(x, structure=numpy.full((3, 3), 0.5)),
        lambda x: ndimage.gaussian_filter(x.reshape(4, 128, 128, 64), 1),
    ],
)
def test_bytes_are_never_held_whole_as_floats(call):
    x = fnp.zeros((2048, 2048), "u1", device="cpu")
    ferry.eval(x)
    with ferry.Device("cpu"):
        ferry.reset_peak_memory()
        before = ferry.memory_stats().used
        ferry.eval(call(x))
        assert ferry.memory_stats().peak_used - before <= 3 * x.nbytes


def test_each_function_of_the_library(device):
    rng = numpy.random.default_rng(7)
    x = image(rng, (23, 70, 3), "u1")
    check("correlate", x, rng.random((3, 4, 1)) / 6, on=device)
    check("sobel", x[..., 0], on=device, output="i2")
    check("uniform_filter", x, (11, 17, 1), on=device)
    check("gaussian_filter", x, 1.5, on=device, output="f4")
    check("laplace", x, on=device, output="f4")


def test_views_outputs_and_weights_on_the_device():
    host = image(numpy.random.default_rng(8), (20, 30), "f8")
    x = fnp.asarray(host, device="cpu")
    view = x[::-2, 1::3].T
    expected = reference.convolve1d(host[::-2, 1::3].T, [1, 2, 4, 8], 0)
    assert ndimage.convolve1d(view, fnp.asarray([1, 2, 4, 8], device="cpu"), 0, view) is view
    numpy.testing.assert_allclose(x[::-2, 1::3].T.get(), expected, atol=1e-11)
    before = x.get()
    ndimage.gaussian_filter(x, 0)[...] = 0
    numpy.testing.assert_array_equal(x.get(), before)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: ndimage.correlate(x, [1, 2]), RuntimeError, "no window over 2 axes"),
        (lambda x: ndimage.correlate(x, [[1]], mode=MODES[:2]), RuntimeError, "one mode"),
        (lambda x: ndimage.convolve(x, [[1, 2]], origin=(0, 1)), ValueError, "origin 1"),
        (
            lambda x: ndimage.correlate(x[None, None], numpy.ones((2,) * 4)),
            NotImplementedError,
            "4 spatial",
        ),
        (lambda x: ndimage.correlate1d(x, []), RuntimeError, "no list of weights"),
        (lambda x: ndimage.correlate1d(x, [1j], output=x), RuntimeError, "complex"),
        (lambda x: ndimage.sobel(x, cval=1j), ValueError, "cval is complex"),
        (lambda x: ndimage.sobel(x, 2), ValueError, "axis 2"),
        (lambda x: ndimage.gaussian_filter(x, 1, radius=1.5), ValueError, "radius"),
        (lambda x: ndimage.gaussian_filter(x, 1e9), ValueError, "radius"),
        (lambda x: ndimage.gaussian_filter(x, 1, -1), ValueError, "order"),
        (lambda x: ndimage.gaussian_filter(x, (1, 2, 3)), RuntimeError, "3 values for 2 axes"),
        (lambda x: ndimage.gaussian_filter1d(x, 0), ValueError, "sigma"),
        (lambda x: ndimage.uniform_filter1d(x, 0), RuntimeError, "size"),
        (lambda x: ndimage.laplace(x, mode="edge"), RuntimeError, "mode"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call(fnp.ones((4, 5), device="cpu"))
