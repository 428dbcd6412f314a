"""Components, measurements by label and the distance transform, against SciPy."""

import ferry
import ferry.numpy as xp
import numpy as np
import pytest
from ferry.scipy import ndimage
from scipy import ndimage as reference

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SHAPES = [(1,), (300,), (1, 70), (70, 1), (37, 130), (5, 1, 9), (9, 12, 66), (0, 4), (3, 0, 2), ()]
SUMS = ["sum_labels", "mean", "variance", "standard_deviation", "center_of_mass"]
ORDERS = ["minimum", "maximum", "median"]
POSITIONS = ["minimum_position", "maximum_position", "extrema"]


def assert_same(ours, theirs, tolerance=1e-12):
    """In structure, type and value."""
    if isinstance(theirs, list | tuple) or getattr(theirs, "dtype", None) == np.dtype(object):
        assert type(ours) is type(theirs)
        for a, b in zip(ours, theirs, strict=True):
            assert_same(a, b, tolerance)
    elif theirs is None or isinstance(theirs, slice | int):
        assert type(ours) is type(theirs)
        assert ours == theirs
    else:
        assert isinstance(ours, xp.ndarray) or np.ndim(theirs) == 0
        np.testing.assert_allclose(np.asarray(ours), theirs, tolerance, tolerance, strict=True)


def compare(name, *arguments, tolerance=1e-12, **keywords):
    theirs = getattr(reference, name)(*arguments, **keywords)
    assert_same(getattr(ndimage, name)(*arguments, **keywords), theirs, tolerance)


@pytest.mark.parametrize("shape", SHAPES)
def test_labels_are_numbered_as_scipy_does(shape):
    generator = np.random.default_rng(sum(shape))
    for dtype in ["?", "u1", "i1", "u2", "i8", "f4", "f8"]:
        image = np.asarray(generator.random(shape) < generator.random()) * -2
        half = generator.random((3,) * len(shape)) < 0.3
        for structure in None, np.ones_like(half), half | np.flip(half):
            compare("label", np.asarray(image).astype(dtype), structure)


def test_label_takes_views_and_outputs():
    image = np.random.default_rng(1).random((90, 80)) < 0.4
    theirs, count = reference.label(image.T[::-1, 1::2].copy())
    assert_same(ndimage.label(xp.asarray(image).T[::-1, 1::2]), (theirs, count))
    for dtype in "u2", "i8", "f4":
        compare("label", image, output=dtype)
    in_place = xp.asarray(image, "i4")
    assert_same((in_place, ndimage.label(in_place, output=in_place)), reference.label(image))
    with pytest.raises(RuntimeError, match="uint8 cannot number"):
        ndimage.label(image, output=np.uint8)


def indices_for(names):
    absent = [names[1], 77, names[0], names[1], -9, 2**40]
    return [None, names[2], list(names), absent, [names[3], 77], np.array(names[:4])[::-1]]


@pytest.mark.parametrize(
    ("dtype", "names"),
    [
        ("i4", [0, 1, 2, 5]),
        ("u1", [0, 255, 2, 3]),
        ("i8", [-4, 2**50, 0, 3]),
        ("u8", [0, 1, 2, 2**33]),
        ("f4", [0.5, 2.0, 0.0, 3.0]),
    ],
)
def test_measurements_follow_labels_and_index(dtype, names):
    generator = np.random.default_rng(2)
    images = [((150,), "u1"), ((12, 17), "f8"), ((4, 5, 6), "i8"), ((11, 14), "f4")]
    for shape, kind in images if dtype == "i4" else images[dtype[0] == "u" :: 2]:
        labels = generator.choice(np.array(names, dtype), shape)
        values = generator.permutation(labels.size).reshape(shape) * (1.25 if "f" in kind else 1)
        for index in indices_for(names):
            for name in SUMS + ORDERS + POSITIONS:
                tolerance = 1e-6 if kind == "f4" else 1e-12
                compare(name, values.astype(kind), labels, index, tolerance=tolerance)
        for index in None, names[2], 77, [names[3], 77, names[1]]:
            compare(
                "histogram",
                values,
                10,
                100,
                6,
                labels,
                np.array(index, dtype)[()] if index else None,
            )


def test_measurements_of_odd_arguments():
    values = np.random.default_rng(3).normal(1e6, 1, (6, 4))
    labels = np.array([1, 0, 2, 1])
    for name in SUMS + ORDERS + POSITIONS:
        compare(name, values, tolerance=1e-9)
        compare(name, values, labels, range(1, 4), tolerance=1e-9)
        compare(name, values, labels > 0, [True], tolerance=1e-9)
    for name in SUMS[:-1] + ORDERS:
        compare(name, values > 1e6, labels, [[2, 1], [0, 9]])
        compare(name, values, labels, [])
    for name in SUMS:
        compare(name, values, labels, 9)
        compare(name, values[:0])
    assert_same(
        ndimage.mean(values, labels, xp.arange(3)), reference.mean(values, labels, np.arange(3))
    )
    assert ndimage.maximum_position(np.ones((6, 4)), labels, [2, 0]) == [(0, 2), (0, 1)]
    values[2, 0] = values[:, 1] = np.nan
    for name in SUMS + ORDERS:
        compare(name, values, labels, [0, 1, 2, 3], tolerance=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
def test_boxes(shape):
    generator = np.random.default_rng(4)
    labels = generator.integers(-3, 40, shape) * (generator.random(shape) < 0.1)
    wide = np.repeat(labels, 4, -1) if shape else labels + 2
    for image in labels, wide, wide.astype("u1"):
        for most in [7, 300] + [0] * bool(image.size and image.max() >= 0):
            compare("find_objects", image, most)


@pytest.mark.parametrize("shape", SHAPES)
def test_distances_and_indices(shape):
    generator = np.random.default_rng(5)
    for background in 0, 0.003, 0.1, 0.7, 1:
        image = np.asarray(generator.random(shape) >= background)
        for sampling in None, 3, [0.5, 2, 1.25][: image.ndim or 1]:
            compare("distance_transform_edt", image, sampling, return_indices=True, tolerance=0)
        compare("distance_transform_edt", image * 0.5, generator.uniform(0.1, 3, image.ndim or 1))


def test_distances_go_into_arrays():
    image = np.random.default_rng(6).random((9, 8)) < 0.8
    theirs = reference.distance_transform_edt(image, return_indices=True)
    outputs = xp.empty((9, 8)), xp.empty((2, 9, 8), "i4")
    assert ndimage.distance_transform_edt(image, None, True, True, *outputs) is None
    assert_same(outputs, theirs)
    assert_same(ndimage.distance_transform_edt(image, None, False, True), theirs[1])


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: ndimage.label(x, np.tri(3)), ValueError, "not symmetric"),
        (lambda x: ndimage.label(x, np.ones(3)), RuntimeError, "1 axes"),
        (lambda x: ndimage.label(x, np.ones((3, 5))), ValueError, "3 along each"),
        (lambda x: ndimage.label(x, output=x[1:]), ValueError, "output has shape"),
        (lambda x: ndimage.label(x * 1j), TypeError, "real"),
        (lambda x: ndimage.label(x[None, None]), NotImplementedError, "4 axes"),
        (lambda x: ndimage.find_objects(x), TypeError, "integers"),
        (lambda x: ndimage.mean(x * 1j), NotImplementedError, "complex"),
        (lambda x: ndimage.mean(x, x[1:], [1]), ValueError, "broadcast"),
        (lambda x: ndimage.sum(x, x, {1}), TypeError, "index must be"),
        (lambda x: ndimage.minimum(x, x, 5), ValueError, "min"),
        (lambda x: ndimage.histogram(x, 0, 1, 3, None, 1), ValueError, "needs labels"),
        (lambda x: ndimage.distance_transform_edt(x, [1, 2, 3]), RuntimeError, "3 values"),
        (lambda x: ndimage.distance_transform_edt(x, 0), ValueError, "positive"),
        (lambda x: ndimage.distance_transform_edt(x, None, False), RuntimeError, "both false"),
        (lambda x: ndimage.distance_transform_edt(x, indices=x), RuntimeError, "return_indices"),
        (lambda x: ndimage.distance_transform_edt(x, distances=x[1:]), RuntimeError, "shape"),
    ],
)
def test_bad_arguments_are_refused(call, error, words):
    with pytest.raises(error, match=words):
        call(xp.ones((4, 5)))


def test_results_stay_on_the_device(device):
    image = np.random.default_rng(7).random((20, 30)) < 0.5
    x = xp.asarray(image, device=device)
    labels, count = ndimage.label(x)
    theirs = reference.label(image)
    assert_same((labels, count), theirs)
    sums, distances = ndimage.sum(x, labels, [1, 2]), ndimage.distance_transform_edt(x)
    assert all(ferry.Device(each.device) == device for each in (labels, sums, distances))
    assert_same(sums, reference.sum(image, theirs[0], [1, 2]))
    assert_same(distances, reference.distance_transform_edt(image))
    centers = ndimage.center_of_mass(x, labels, [1, 2])
    assert_same(centers, reference.center_of_mass(image, theirs[0], [1, 2]))
