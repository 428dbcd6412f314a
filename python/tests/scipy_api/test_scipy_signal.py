"""ferry.scipy.signal beside SciPy's."""

import inspect
import warnings

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from ferry.scipy import signal

reference = pytest.importorskip("scipy.signal")
MODES = ("full", "same", "valid")


@pytest.fixture
def rng():
    return np.random.default_rng(7)


def draw(rng, shape, dtype="d"):
    dtype = np.dtype(dtype)
    if dtype.kind in "biu":
        return rng.integers(0, 2 if dtype.kind == "b" else 100, shape).astype(dtype)
    parts = rng.normal(size=(2, *np.broadcast_shapes(shape)))
    return np.asarray(parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0], dtype)


def same(result, expected):
    """Floats agree to the rounding of their type, relative to the largest; the rest exactly."""
    if isinstance(expected, tuple):
        for part, expected_part in zip(result, expected, strict=True):
            same(part, expected_part)
        return
    assert type(result) is fnp.ndarray
    result, expected = result.get(), np.asarray(expected)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(result, expected, strict=True)
        return
    tolerance = {4: 1e-5, 8: 1e-12}[expected.real.dtype.itemsize]
    scale = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
    np.testing.assert_allclose(result, expected, 0, tolerance * scale, strict=True)


def agrees(name, *arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        expected = getattr(reference, name)(*arguments, **options)
        same(getattr(signal, name)(*arguments, **options), expected)


def test_signatures():
    for name, function in inspect.getmembers(signal, inspect.isfunction):
        mine, theirs = (
            [(p.name, p.kind, p.default) for p in inspect.signature(each).parameters.values()]
            for each in (function, getattr(reference, name))
        )
        assert mine == theirs


@pytest.mark.parametrize("dtype", "?bHilfdFD")
def test_convolution_of_any_rank(rng, dtype):
    for rank in 0, 1, 1, 2, 2, 3, 5:
        longest = {1: 200, 2: 24, 3: 7}.get(rank, 4)
        shapes = rng.integers(1, longest, (2, rank))
        for mode in MODES:
            ordered = np.sort(shapes, 0)[:: rng.choice([1, -1])] if mode == "valid" else shapes
            a, b = (draw(rng, tuple(shape), dtype) for shape in ordered)
            wide = "l" if dtype in "?bH" else dtype
            expected = reference.convolve(a.astype(wide), b.astype(wide), mode, "direct")
            for method in "direct", "fft", "auto":
                same(signal.convolve(a, b, mode, method), expected.astype(dtype))
            if dtype in "ldD":
                agrees("correlate", a, b, mode)


@pytest.mark.parametrize(
    ("first", "second", "axes"),
    [
        ((5000,), (33,), None),
        ((20,), (3000,), None),
        ((700, 500), (5, 8), None),
        ((3, 2000, 2), (1, 17, 2), 1),
        ((1, 40, 6), (4, 9, 1), [1]),
        ((4, 1, 30), (2, 5, 30), (0, 1)),
        ((0, 3), (2, 3), None),
    ],
)
def test_transforms_along_axes(rng, first, second, axes):
    for mode, types in zip(MODES, ("dd", "fF", "id"), strict=True):
        a, b = draw(rng, first, types[0]), draw(rng, second, types[1])
        expected = reference.fftconvolve(a, b, mode, axes)
        same(signal.fftconvolve(a, b, mode, axes), expected)
        same(signal.oaconvolve(a, b, mode, axes), expected)


def test_the_choice_keeps_nan_in_place_and_integers_exact(rng):
    a, b = draw(rng, 30000, "D"), draw(rng, 3000, "D")
    a[12345] = np.nan
    assert signal.choose_conv_method(a, b) == "fft"
    assert signal.choose_conv_method(a, b[:5]) == "direct"
    same(signal.convolve(a, b), np.convolve(a, b))
    a, b = rng.integers(-(2**40), 2**40, (2, 4000))
    assert signal.choose_conv_method(a, b) == "fft"
    same(signal.convolve(a, b), np.convolve(a, b))


@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
def test_two_axes_with_boundaries(rng, name):
    for first, second, dtype in ((9, 8), (4, 3), "D"), ((6, 7), (3, 2), "i"), ((3, 4), (4, 6), "f"):
        a, b = draw(rng, first, dtype), draw(rng, second, dtype)
        for mode in MODES:
            for boundary in "fill", "wrap", "symm":
                agrees(name, a, b, mode, boundary, 3)


def test_lags():
    for mode in MODES:
        for lengths in (5, 3), (6, 3), (5, 4), (6, 4), (3, 8), (4, 7), (1, 1):
            agrees("correlation_lags", *lengths, mode)


LAYOUTS = [((700,), 0), ((11, 300), -1), ((70, 19), 0), ((3, 40, 5), 1), ((2, 1), 1)]


@pytest.mark.parametrize("types", ["dd", "ff", "dD", "Ff", "di"])
def test_recursive_filters(rng, types):
    for shape, axis in LAYOUTS:
        x = draw(rng, shape, types[1])
        for above, below in (1, 2), (3, 3), (4, 7), (40, 2), (9, 1), (1, 1):
            b, a = draw(rng, above, types[0]), draw(rng, below, types[0]) / (4 * below)
            a[0] = 2
            state = list(shape)
            state[axis] = max(above, below) - 1
            agrees("lfilter", b, a, x, axis)
            agrees("lfilter", b, a, x, axis, draw(rng, state, types[1]))
        for count in 1, 3, 6:
            sos = draw(rng, (count, 6), types[0]) / 8
            sos[:, 3] = 1
            state[axis] = 2
            agrees("sosfilt", sos, x, axis)
            agrees("sosfilt", sos, x, axis, draw(rng, (count, *state), types[1]))


@pytest.mark.parametrize("padtype", ["odd", "even", "constant", None])
def test_filtering_both_ways(rng, padtype):
    b, a = reference.butter(3, 0.3)
    sos = reference.butter(5, 0.3, output="sos")
    agrees("lfilter_zi", b, 2 * a)
    agrees("sosfilt_zi", sos)
    for shape, axis, dtype in ((60,), -1, "d"), ((50, 3), 0, "D"), ((2, 40, 3), 1, "i"):
        x = draw(rng, shape, dtype)
        agrees("filtfilt", b, a, x, axis, padtype)
        agrees("filtfilt", b, 1, x, axis, padtype, 39)
        agrees("sosfiltfilt", sos, x, axis, padtype)


@pytest.mark.parametrize("kind", ["lowpass", "highpass", "bandpass", "bandstop"])
def test_designs(kind):
    for edges in (3, 9), (31, 44), (4, 40):
        cutoff = edges if kind.startswith("band") else edges[0]
        for order in range(1, 7):
            agrees("butter", order, cutoff, kind, fs=100)
            agrees("butter", order, cutoff, kind, output="sos", fs=100)
        agrees("butter", 3, cutoff, kind, analog=True)
        agrees("firwin", 31, cutoff, pass_zero=kind, fs=100)
        agrees("firwin", 41, cutoff, pass_zero=kind, width=edges[0], scale=False, fs=100)


def test_windows():
    names = "boxcar hann hamming blackman blackmanharris nuttall flattop bartlett triang barthann"
    names += " bohman cosine lanczos parzen tukey exponential hann_symmetric hann_periodic"
    with_parameters = [("tukey", 0), ("tukey", 0.3), ("tukey", 2), ("gaussian", 2), 6.5]
    with_parameters += [("general_cosine", [1, 2, 3]), ("general hamming", 0.6), ("ggs", 1.5, 2)]
    for window in *names.split(), *with_parameters, ("exponential", None, 3):
        for count in 1, 3, 8, 11:
            agrees("get_window", window, count)
            agrees("get_window", window, count, False)


def test_windows_by_their_own_names():
    theirs = pytest.importorskip("scipy.signal.windows")
    names = [name for name in theirs.__all__ if hasattr(signal.windows, name)]
    assert len(names) == 18
    for name in set(names) - {"get_window"}:
        parameters = (0.7,) * (name in ("gaussian", "kaiser", "tukey"))
        for options in {}, {"sym": False}:
            mine = getattr(signal.windows, name)(9, *parameters, **options)
            expected = getattr(theirs, name)(9, *parameters, **options)
            np.testing.assert_allclose(mine.get(), expected, atol=1e-14, err_msg=name)


@pytest.mark.parametrize("dtype", "dfDh")
def test_spectra(rng, dtype):
    for shape, axis in ((600,), -1), ((300, 2), 0), ((2, 150, 3), -2):
        x = draw(rng, shape, dtype)
        for options in (
            {},
            {"window": "hamming", "nperseg": 33, "noverlap": 7, "nfft": 41, "detrend": "linear"},
            {"window": np.hanning(20), "nperseg": 20, "detrend": False, "return_onesided": False},
        ):
            options |= {"fs": 50, "axis": axis}
            agrees("stft", x, **options)
            agrees("spectrogram", x, **options)
            agrees("welch", x, **options)
            agrees("welch", x, **options, scaling="spectrum", average="median")
            agrees("csd", x, x[::-1] * 2, **options)
        for boundary in "even", "odd", "constant", None:
            agrees("stft", x, nperseg=31, boundary=boundary, padded=False, axis=axis, scaling="psd")
        for mode in "complex", "magnitude":
            agrees("spectrogram", x, nperseg=32, axis=axis, mode=mode)
        for points in None, 100, 701:
            agrees("periodogram", x, nfft=points, axis=axis)


def test_phases_and_a_function_that_detrends(rng):
    x = draw(rng, (200, 2), "D")
    for mode in "angle", "phase":
        agrees("spectrogram", x, nperseg=32, detrend=lambda y: y - y[:1] / 2, axis=0, mode=mode)


def test_inverse_short_time_transform(rng):
    for options in (
        {},
        {"nperseg": 33, "noverlap": 25, "scaling": "psd", "fs": 3},
        {"nperseg": 20, "window": "hamming", "boundary": False, "input_onesided": False},
    ):
        one_sided = options.get("input_onesided", True)
        agrees("istft", draw(rng, (17 if one_sided else 24, 9), "D"), **options)
    agrees("istft", draw(rng, (6, 2, 9), "F"), time_axis=0, freq_axis=2)
    with pytest.warns(UserWarning, match="NOLA"):
        signal.istft(draw(rng, (9, 30), "D"), noverlap=0)


@pytest.mark.parametrize("dtype", "dfi")
def test_trends_envelopes_and_medians(rng, dtype):
    x = draw(rng, (21, 30), dtype)
    for axis in 0, -1:
        agrees("detrend", x, axis)
        agrees("detrend", x, axis, "constant")
        agrees("detrend", x, axis, bp=[1, 12])
        for count in None, 1, 16, 41:
            agrees("hilbert", x, count, axis)
    agrees("medfilt", x[0], 5)
    agrees("medfilt", x)
    agrees("medfilt2d", x, [3, 5])


def test_each_runs_on_the_device(rng, device):
    x, sos = draw(rng, (9, 64)), reference.butter(4, 0.2, output="sos")
    placed = fnp.asarray(x, device=device)
    for call in (
        lambda module, x: module.convolve(x, x[:2, :3]),
        lambda module, x: module.sosfilt(sos, x),
        lambda module, x: module.stft(x, nperseg=16, boundary=None)[2],
    ):
        result = call(signal, placed)
        assert result.device == device
        same(result, call(reference, x))


def test_a_recording_repeats_the_bits(rng):
    x, taps = fnp.asarray(draw(rng, 9000)), fnp.asarray(draw(rng, 3000))
    b, a = signal.butter(2, 0.1)
    with ferry.record() as step:
        y = signal.filtfilt(b, a, signal.convolve(x, taps))
    x[:] = fnp.asarray(draw(rng, 9000))
    step.replay()
    np.testing.assert_array_equal(y.get(), signal.filtfilt(b, a, signal.convolve(x, taps)).get())


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("convolve(v, m)", ValueError),
        ("convolve(v, v, 'whole')", ValueError),
        ("convolve(m, m.T, 'valid')", ValueError),
        ("correlate(m[:1], m[:, :2], 'valid')", ValueError),
        ("convolve2d(m[:1], m[:, :2], 'valid')", ValueError),
        ("convolve2d(m, m, fillvalue=[1, 2])", ValueError),
        ("convolve2d(m, m, fillvalue=1j)", ValueError),
        ("convolve2d(m.astype('u1'), m.astype('u1'), fillvalue=-1)", ValueError),
        ("sosfilt(np.ones((2, 6)), v, zi=np.ones((1, 2)))", ValueError),
        ("welch(v, -1, nperseg=4)", ValueError),
        ("istft(v)", ValueError),
        ("fftconvolve(m, m.T, axes=0)", ValueError),
        ("fftconvolve(m, m, axes=[])", ValueError),
        ("convolve2d(m, m, boundary='edge')", ValueError),
        ("choose_conv_method(v, v, measure=True)", NotImplementedError),
        ("lfilter([1], [0, 1], v)", ValueError),
        ("lfilter(m, [1, 1], v)", ValueError),
        ("lfilter([1], [1, 1, 1], v, zi=[0])", ValueError),
        ("lfilter([1], [1, 1], m, zi=[0])", ValueError),
        ("lfilter_zi([1], [1, -1])", np.linalg.LinAlgError),
        ("sosfilt([[1, 0, 0, 2, 0, 0]], v)", ValueError),
        ("filtfilt([1, 1, 1], [1], v)", ValueError),
        ("filtfilt([1], [1], v, method='gust')", NotImplementedError),
        ("stft(v, nperseg=4, noverlap=4)", ValueError),
        ("welch(v, window=np.ones(9))", ValueError),
        ("get_window('kaiser', 5)", ValueError),
        ("get_window(('dpss', 2), 5)", NotImplementedError),
        ("butter(2, 1.5)", ValueError),
        ("firwin(4, 0.5, pass_zero=False)", ValueError),
        ("hilbert(v * 1j)", ValueError),
        ("medfilt(v, 2)", ValueError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        eval(call, {**vars(signal), "np": np, "v": np.arange(8.0), "m": np.ones((2, 3))})


def test_bfloat16_is_filled_around(rng):
    m = rng.integers(-3, 4, (4, 3))
    x = ferry.asarray(m, dtype=ferry.bfloat16)
    result = signal.convolve2d(x, x, fillvalue=0.5)
    assert result.dtype == ferry.bfloat16
    assert result.tolist() == reference.convolve2d(m, m * 1.0, fillvalue=0.5).tolist()
