"""What is a view and what is a value, and what a write accepts."""

import math

import ferry
import numpy as np
import pytest

T = 1_700_000_000
NAMES = [name for name, value in vars(ferry).items() if isinstance(value, ferry.DType)]


@pytest.mark.parametrize("name", NAMES)
def test_elements_swap(device, name):
    x = ferry.asarray([0, 1, 1], dtype=name, device=device)
    x[0], x[2] = x[2], x[0]
    assert x.tolist() == [1, 1, 0] and [element.item() for element in x] == [1, 1, 0]
    assert (x[0].dtype, x[0].shape, x[0].device) == (x.dtype, (), device)


@pytest.mark.parametrize(
    "pick",
    [
        lambda x: x[0, 1],
        lambda x: x[0][1],
        lambda x: x.T[np.int8(1), np.array(0)],
        lambda x: x[ferry.argmin(x[:, 0]), -1],
        lambda x: list(x[0])[1],
        lambda x: next(reversed(x[0])),
        lambda x: x[0, 1, ...][()],
    ],
)
def test_an_integer_for_every_axis_gives_a_value(device, pick):
    x = ferry.asarray([[1, 2], [3, 4]], device=device)
    changed, kept = pick(x), pick(x)
    changed += x[1, 0]
    assert x.tolist() == [[1, 2], [3, 4]]
    x[...] = 0
    assert (changed.item(), kept.item()) == (5, 2)


def test_an_element_of_shared_memory_is_a_value():
    values = np.array([0, 2], np.uint8)
    x = ferry.asarray(values.view(bool), copy=False)
    elements = list(x)
    values[...] = 1, 0
    assert [int(element + 0) for element in elements] == [0, 1]


def test_reading_an_element_runs_no_kernel(device):
    x = ferry.asarray([1.5, 2.5], device=device)
    flags = ferry.asarray([False, True], device=device)
    launches = device.counters.launches
    assert (float(x[1]), x[0].tolist(), bool(flags[1])) == (2.5, 1.5, True)
    assert device.counters.launches == launches


def test_fewer_integers_or_an_ellipsis_give_a_view(device):
    x = ferry.zeros((3, 2), dtype="int32", device=device)
    x[0, 0, ...][...] = 1
    ferry.unstack(x[0])[1][...] = 2
    x[ferry.argmax(ferry.asarray([0, 5, 1], device=device))][0] = 9
    x[np.array(-1)][ferry.asarray(1, dtype="uint8"), ...][...] = 7
    x[1, 1] += 4
    assert x.tolist() == [[1, 2], [9, 4], [0, 7]]


WRITES = [
    "x[:] = [v]",
    "x[:] = v",
    "x[0] = v",
    "x[:] = (np.asarray(v)[()],)",
    "x[0] = np.asarray(v)[()]",
    "x[[0]] = [v]",
    "x[x == 0] = v",
    "ferry.put(x, [0], [v])",
    "ferry.put_along_axis(x, [0], v)",
    "ferry.add_at(x, [0], [v])",
    "x = ferry.full(1, [v], dtype=x.dtype, device=x.device)",
    "x = ferry.full_like(x, v)",
    "x = ferry.pad(x[:0], (1, 0), constant_values=v)",
    "x = ferry.asarray([v], dtype=x.dtype, device=x.device)",
    "x = ferry.astype([v], x.dtype)",
]


def written(statement, device, name, value):
    names = {"ferry": ferry, "np": np, "x": ferry.zeros(1, dtype=name, device=device), "v": value}
    exec(statement, names)
    return names["x"].item()


@pytest.mark.parametrize("statement", WRITES)
def test_host_numbers_go_straight_to_the_type_written(device, statement):
    for name, value, expected in [
        ("int64", T + 1.0, T + 1),
        ("float64", 0.1, 0.1),
        ("uint64", 2**64 - 1, 2**64 - 1),
        ("uint8", 255.9, 255),
        ("float32", 2**70 + 2**46 + 1, 2**70 + 2**47),
    ][: None if device == "cpu" else 2]:
        assert written(statement, device, name, value) == expected


@pytest.mark.parametrize("statement", WRITES)
def test_host_numbers_must_fit_the_type_written(device, statement):
    for name, value, error in [
        ("uint8", 300, OverflowError),
        ("uint8", -1, OverflowError),
        ("int8", 128.0, OverflowError),
        ("int64", 2.0**63, OverflowError),
        ("int32", math.inf, OverflowError),
        ("int32", math.nan, ValueError),
        ("float32", 1j, TypeError),
    ]:
        with pytest.raises(error):
            written(statement, device, name, value)


def test_each_number_of_a_list_is_converted_alone():
    assert ferry.asarray([2**60 + 1, 1.5], dtype="int64").tolist() == [2**60 + 1, 1]
    assert ferry.asarray([2**60 + 2**52 + 1], dtype="bfloat16").item() == 2**60 + 2**53


@pytest.mark.parametrize("target", ["bool", "uint8", "uint32", "int8", "int64", "float16"])
@pytest.mark.parametrize("other", ["bool", "uint16", "int8", "int16", "float32", "complex64"])
def test_in_place_operators_refuse_what_numpy_does(target, other):
    expected, x = np.ones(2, target), ferry.ones(2, dtype=target)
    try:
        expected *= np.ones(2, other)
    except TypeError:
        with pytest.raises(TypeError, match="in place"):
            x *= ferry.ones(2, dtype=other)
    else:
        x *= ferry.ones(2, dtype=other)
    assert x.tolist() == expected.tolist()


def test_a_list_in_place_takes_the_integer_type():
    x = ferry.asarray([1, 2], dtype="uint8")
    x += [1, 200]
    with pytest.raises(OverflowError, match="300"):
        x += [300, 0]
    assert x.tolist() == [2, 202]


def test_real_and_imaginary_parts_are_views(device):
    z = ferry.asarray([1 + 2j, 3 + 4j], device=device)
    before, first = z * 1, z.imag[0]
    z.imag[...] = 0
    assert z.tolist() == [1, 3]
    z.real = 1
    z.imag += [5, 6]
    ferry.real(z[::-1])[0] = 7
    z.real, z.imag = z.imag.copy(), z.real.copy()
    assert (z.tolist(), before.tolist(), first.item()) == ([5 + 1j, 6 + 7j], [1 + 2j, 3 + 4j], 2)
    x = ferry.zeros(2, device=device)
    x.real[...] = 1
    for statement in ("x.imag[...] = 2", "x.imag[0] = 2", "x.imag = 2"):
        with pytest.raises(ValueError, match="written"):
            exec(statement, {"x": x})
    assert x.tolist() == [1, 1]


def test_parts_are_shared_with_numpy():
    z = ferry.asarray([1 + 2j, 3 + 4j])
    np.asarray(z.imag)[0] = 8
    np.from_dlpack(z.real)[1] = 9
    assert z.tolist() == [1 + 8j, 9 + 4j]


@pytest.mark.parametrize(
    "statement",
    ["b[0][...] = 1", "b[0, 0] = 1", "b[:1] += 1", "b.T[:, 1].real = 1", "b[0][[1]] = 1"],
)
def test_no_view_of_a_broadcast_can_be_written(device, statement):
    base = ferry.zeros(3, device=device)
    with pytest.raises(ValueError, match="broadcast"):
        exec(statement, {"b": ferry.broadcast_to(base, (2, 3))})
    assert base.tolist() == [0, 0, 0]
