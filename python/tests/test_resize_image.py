"""resize_image beside OpenCV. The C suite has the sweep over shapes and types."""

import ferry
import numpy
import pytest

FLAGS = {
    "nearest": "INTER_NEAREST",
    "nearest-exact": "INTER_NEAREST_EXACT",
    "linear": "INTER_LINEAR",
    "cubic": "INTER_CUBIC",
    "area": "INTER_AREA",
}


@pytest.mark.parametrize("method", FLAGS)
def test_methods_are_opencvs(method):
    cv2 = pytest.importorskip("cv2")
    host = numpy.random.default_rng(1).random((23, 43, 3), "f4")
    for shape in [(16, 32), (64, 128)]:
        x = ferry.asarray(host, device="cpu")
        result = ferry.resize_image(x, shape, method, channels_last=True)
        expected = cv2.resize(host, shape[::-1], interpolation=getattr(cv2, FLAGS[method]))
        numpy.testing.assert_allclose(numpy.asarray(result), expected, 0, 2e-5)


def test_options(device):
    x = ferry.asarray([0, 10], dtype=ferry.uint8, device=device)
    assert ferry.resize_image(x, 4).tolist() == [0, 2, 8, 10]
    corners = ferry.resize_image(x, 5, align_corners=True, dtype=ferry.float32)
    assert corners.tolist() == [0, 2.5, 5, 7.5, 10]
    with pytest.raises(ValueError, match="method"):
        ferry.resize_image(x, 4, "lanczos")
