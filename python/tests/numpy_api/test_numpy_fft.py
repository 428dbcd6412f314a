"""ferry.numpy.fft, beside NumPy's."""

import ferry
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, sample

CPU = ferry.Device("cpu")


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_one_axis(name):
    for dtype in TYPES:
        if dtype != "e":
            check(f"xp.fft.{name}(a)", CPU, a=sample((2, 6), dtype))
    agrees(f"xp.fft.{name}(a).dtype", CPU, a=sample(6, "e"))
    for arguments in "3", "9, 0, 'ortho'", "norm='forward'":
        agrees(f"xp.fft.{name}(a, {arguments})", CPU, a=sample((4, 5)))
    for arguments in "0", "-1", "axis=2", "norm=''":
        refuses(f"xp.fft.{name}(a, {arguments})", CPU, a=sample((4, 5)))


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_several_axes(name):
    lengths = [None, (3, 6), (-1, 4), (4, -1), (2, None), (0, 2), (5,), ()]
    for s in lengths:
        for axes in None, (2, 0), (1, 1), (0,), (0, 3), ():
            check(f"xp.fft.{name}n(a, s, axes, 'ortho')", CPU, a=sample((3, 4, 5)), s=s, axes=axes)
    agrees(f"xp.fft.{name}2(a)", CPU, a=sample((3, 4, 5), "i"))


def test_out_shifts_and_frequencies(device):
    agrees(
        "xp.fft.fft(a, out=a) is a, xp.fft.ifft2(a, norm='ortho')", device, a=sample((4, 4), "D")
    )
    call = "xp.fft.fftshift(a), xp.fft.ifftshift(a, 1), xp.fft.fftshift(a, (0, 0))"
    agrees(call, device, a=sample((3, 5), "i"))
    agrees(
        "xp.fft.fftfreq(5), xp.fft.rfftfreq(6, 0.1), xp.fft.fftfreq(4, d)", device, d=np.array(0.5)
    )
    refuses("xp.fft.fftfreq(2.5)", device)
    refuses("xp.fft.fft(a, out=a)", device, a=sample(4))
