"""NumPy's indexing routines, arrays of positions, and pad."""

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, refuses, sample

CPU = ferry.Device("cpu")
VALUES = {
    "x": sample((3, 4, 5)),
    "m": sample((4, 5), "f4"),
    "tall": sample((7, 3), "i4"),
    "v": sample(6, "i2"),
    "i": np.array([[2, -1], [0, 2]]),
    "far": np.array([-9, 1, 64, 3], "i1"),
    "lines": np.random.default_rng(0).integers(-5, 5, (4, 3)),
    "mask": sample((4, 5), "?"),
}

MODES = "constant edge linear_ramp maximum mean median minimum reflect symmetric wrap"

RIGHT = """
xp.take(x, i), x.take(i, 1), x.take(2, -1), x.take(7), xp.take([1, 2], i % 2), v.take([])
x.take(far, 1, mode='clip'), x.take(far, mode='wrap'), v.take([True, False]), v[0, ...].take(0, 0)
x.take([0, 1, 2, 2], 0, None, 'clip'), m.take([4, 0, 0, 1, 2], 1, out=m) is m
xp.take_along_axis(m, lines, 1), xp.take_along_axis(m, far % 20, None)
xp.take_along_axis(m, lines[:1], 1), xp.take_along_axis(m[:1], lines, -1)
xp.put_along_axis(m, lines, lines * 2.5, 1), xp.put_along_axis(x, far % 60, 7, None)
xp.put(x, i, [1, 2, 3]), m.T.put(far, 8, 'wrap'), v.put(far, v[::-1].copy(), mode='clip')
xp.put(v, [1], []), xp.put(v, [], [1]), xp.put(tall[::2], 4, [2.7, 1])
xp.putmask(m, mask, [1, 2, 3]), xp.putmask(x.T, x.T > 0, 0), xp.putmask(v, v, -v)
xp.place(m.T, mask, [1, 2, 3]), xp.place(v, v > 99, []), xp.place(x, x < 0, v)
xp.choose(mask, [m, 0]), xp.choose(far, [1, v[:4], 2.5], mode='wrap')
i.choose(x[:, 0, :2], mode='clip')
xp.choose(1, [v, -v]), xp.choose(i % 2, v), xp.choose([0, 1], [[[1], [2]], [3, 4]])
xp.compress([0, 1, 1], x, 1), x.compress(v), xp.compress([1, 0, 0, 0, 0, 0, 0], v), v.compress([])
xp.extract(mask, m), xp.extract(v, x), xp.extract(mask, m.T)
xp.select([m > 1, mask], [m, 2]), xp.select([v > 0, v < -3], [v, -v], 0.5), xp.select([True], [1])
x.diagonal(), xp.diagonal(x, 1, 2, 0), x.diagonal(-2, -1, 1), m.diagonal(9)
xp.fill_diagonal(tall, 0), xp.fill_diagonal(m.T, [1, 2]), xp.fill_diagonal(x[:, :3, :3], v)
xp.fill_diagonal(tall, [5, 6], wrap=True)
xp.diag_indices(3), xp.diag_indices(-1, 3), xp.diag_indices_from(x[:, :3, :3])
xp.tril_indices(4), xp.triu_indices(3, 1, 5), xp.tril_indices(0), xp.triu_indices(2, 5)
xp.tril_indices_from(m, -1), xp.triu_indices_from(tall), xp.mask_indices(3, xp.triu, 1)
xp.indices((2, 3)), xp.indices((2, 0), 'f4'), xp.indices((2, 3), sparse=True), xp.indices(())
xp.ix_([0, 1], mask[0], []), m[xp.ix_(i[0], [1, 3])]
xp.ravel_multi_index(i % 3, (3, 4)), xp.ravel_multi_index((far, 1), (3, 4), ('wrap', 'clip'), 'F')
xp.unravel_index(far % 60, x.shape), xp.unravel_index(7, (2, 3, 4), 'F'), xp.unravel_index(3, 5)
xp.unravel_index(x.argmax(), x.shape), xp.unravel_index(far[:0], (0, 2)), xp.unravel_index(0, ())
xp.mgrid[:3], xp.mgrid[0:1:0.3], xp.mgrid[-1:1:5j, 4:0:-2], xp.mgrid[1:3, :0], xp.mgrid[2:5:1j]
xp.ogrid[:2, 1:2:0.5], xp.ogrid[0:1:3j], xp.mgrid[np.float32(0):np.float32(1):np.float32(0.25)]
xp.r_[v, 0, 1], xp.r_[1:4, 0.5, [7]], xp.r_[0:1:3j], xp.r_['1', m, m], xp.r_['0,2', v, v], xp.r_[3]
xp.r_['1,2,0', v, 1:7], xp.r_['0,3,1', v, v], xp.c_[v, v], xp.c_[m, far], xp.c_[1, 2.5], xp.c_[:3]
[(index, int(value)) for index, value in xp.ndenumerate(tall.T)], list(xp.ndindex(2, 1))
m[xp.s_[1:, ::2]], m[xp.index_exp[1]]
xp.pad(m, 2), xp.pad(v, (1, 2), constant_values=2.7), xp.pad(m, 1, constant_values=((1, 2), (3, 4)))
xp.pad(m, [[1], [2]], constant_values=v[:2]), xp.pad(m[:0], 1), xp.pad(m[0, 0], 3), xp.pad(m, 0)
xp.pad(m, 2, 'empty')[2:-2, 2:-2], xp.pad(m[:0], ((0, 0), (1, 1)), 'mean')
xp.pad(mask, 1, 'maximum')
xp.pad(tall, ((2, 9), (7, 1)), 'linear_ramp', end_values=((5, -4), (1, 20)))
xp.pad(tall, 2, 'mean', stat_length=((2, 4), (1, 9))), xp.pad(m, (1, 2), 'median', stat_length=2)
xp.pad(tall, ((20, 3), (1, 11)), 'reflect', reflect_type='odd')
xp.pad(m[:1], ((3, 2), (17, 6)), 'symmetric', reflect_type='odd')
xp.pad(m, (1, 2), lambda line, widths, axis, more: line[: widths[0]].fill(axis + 5))
"""

WRONG = """
x.take(60)
x.take(i, 3)
x.take(m)
x.take(0, mode='nearest')
v[:0].take([0], mode='wrap')
xp.take_along_axis(m, i, 1)
xp.take_along_axis(m, far, 1)
xp.take_along_axis(m, m, 1)
v.put(far, 1)
v[:0].put([0], 1)
xp.put([1, 2], 0, 1)
xp.putmask(v, mask, 1)
xp.putmask(v, v > 0, m)
xp.place(m, mask, [])
xp.choose(i, [1, 2, 3])
xp.choose(mask, [v, v])
xp.choose(0, [])
xp.compress([0] * 6 + [1], v)
xp.compress(mask, m)
xp.select([v], [v])
xp.select([mask], [1, 2])
v.diagonal()
m.diagonal(0, 1, -1)
xp.fill_diagonal(x, 0)
xp.diag_indices_from(m)
xp.tril_indices_from(x)
xp.indices((2, -1))
xp.ix_(i)
xp.ravel_multi_index(i, (3, 4))
xp.ravel_multi_index(i % 3, (3, 4, 5))
xp.ravel_multi_index((m, m), (3, 4))
xp.unravel_index(far, (8, 8))
xp.unravel_index(0, (2, 2), 'K')
xp.r_[m, v]
xp.r_[v, '0']
xp.pad(m, -1)
xp.pad(m, 1.5)
xp.pad(m, (1, 2, 3))
xp.pad(m, 1, 'nearest')
xp.pad(m, 1, 'edge', end_values=1)
xp.pad(m[:0], 1, 'mean')
xp.pad(m, 1, 'maximum', stat_length=0)
"""


@pytest.mark.parametrize("call", RIGHT.strip().splitlines())
def test_calls_agree(call, device):
    agrees(call, device, **VALUES)


@pytest.mark.parametrize("call", WRONG.strip().splitlines())
def test_bad_calls_are_refused(call):
    refuses(call, CPU, **VALUES)


@pytest.mark.parametrize("mode", MODES.split())
def test_padding_of_any_type_and_width(mode):
    generator = np.random.default_rng(1)
    for dtype in TYPES:
        x = sample(generator.integers(1, 5, generator.integers(1, 4)), dtype)
        widths = generator.integers(0, 9, (x.ndim, 2)).tolist()
        agrees("xp.pad(x, widths, mode)", CPU, x=x, widths=widths, mode=mode)


def test_padding_by_axis():
    x = fnp.ones((2, 3, 4), device=CPU)
    assert fnp.pad(x, {0: 1, -1: (2, 3)}).shape == (4, 3, 9)


def test_a_diagonal_is_a_view_and_the_rest_are_copies():
    x = fnp.zeros((2, 2), device=CPU)
    results = (
        x.diagonal(),
        x.take([0, 3]),
        fnp.pad(x, 0, "mean"),
        fnp.r_[x],
        fnp.select([True], [x]),
    )
    x += 1
    assert [float(each.max()) for each in results] == [1, 0, 0, 0, 0]
