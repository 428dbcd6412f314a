"""Convolution and pooling against NumPy. test_torch_conv.py tries every option."""

import ferry
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

RANDOM = np.random.default_rng(7)
X = RANDOM.normal(size=(2, 4, 9, 11)).astype(np.float32)
W = RANDOM.normal(size=(6, 2, 3, 2)).astype(np.float32)


def assert_close(array, expected):
    assert array.shape == expected.shape
    np.testing.assert_allclose(ferry.to_numpy(array), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("low_memory", [False, True])
def test_each_option_reaches_its_axis(device, low_memory):
    padded = np.pad(X.astype(float), [(0, 0), (0, 0), (1, 1), (2, 2)])
    windows = sliding_window_view(padded, (3, 4), (2, 3))[:, :, ::2, :, :, ::3]
    grouped = windows.reshape(2, 2, 2, *windows.shape[2:])
    sums = np.einsum("ngcyxij,gocij->ngoyx", grouped, W.reshape(2, 3, 2, 3, 2))
    bias = np.arange(6, dtype=np.float32)
    x = ferry.asarray(X, device=device)
    y = ferry.conv2d(x, W, (2, 1), (1, 2), (1, 3), 2, bias=bias, low_memory=low_memory)
    assert y.device == device and y.dtype == ferry.float32
    assert_close(y, sums.reshape(2, 6, 5, 12) + bias[:, None, None])


@pytest.mark.parametrize(("padding", "mode"), [("valid", "valid"), ("same", "same"), (2, "full")])
def test_one_channel_is_a_correlation(device, padding, mode):
    signal, taps = X[0, 0, 0], W[0, 0, :, 0]
    y = ferry.conv1d(ferry.asarray(signal[None], device=device), taps[None, None], padding=padding)
    assert_close(y, np.correlate(signal, taps, mode)[None])


def test_pooling(device):
    x = ferry.asarray(X, device=device)
    windows = sliding_window_view(X, (2, 3), (2, 3))
    assert_close(ferry.max_pool2d(x, (2, 3)), windows[:, :, ::2, ::3].max(axis=(4, 5)))
    assert_close(ferry.avg_pool2d(x, (2, 3), 1), windows.mean(axis=(4, 5)))
    line = ferry.asarray([[1.0, 5, 2, 4, 3]], device=device)
    assert ferry.max_pool1d(line, 2, ceil_mode=True).tolist() == [[5, 4, 3]]
    assert ferry.max_pool1d(line, 2, 1, dilation=2).tolist() == [[2, 5, 3]]
    assert ferry.avg_pool1d(line, 2, 1, dilation=2).tolist() == [[1.5, 4.5, 2.5]]
    assert ferry.avg_pool1d(line, 2, padding=1).tolist() == [[0.5, 3.5, 3.5]]
    assert ferry.avg_pool1d(line, 2, padding=1, count_include_pad=False).tolist() == [[1, 3.5, 3.5]]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"groups": 1}, ValueError, "take 2 channels"),
        ({"groups": 0}, ValueError, "groups is 0"),
        ({"stride": 0}, ValueError, "stride"),
        ({"stride": 1.5}, TypeError, "float"),
        ({"padding": "full"}, ValueError, "conv2d: the padding 'full'"),
        ({"padding": "same", "stride": 2}, ValueError, "stride of 1"),
        ({"bias": [1.0]}, ValueError, "bias"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        ferry.conv2d(ferry.asarray(X), W, **{"groups": 2, **options})
