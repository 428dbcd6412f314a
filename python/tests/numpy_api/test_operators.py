"""An ndarray's operators promote as NumPy's do, and its class passes to their results."""

import itertools

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, check, sample

CPU = ferry.Device("cpu")
OPERATORS = ["+", "-", "*", "/", "//", "%", "**", "@", "&", "|", "^", "<<", ">>"]
COMPARISONS = ["<", "<=", "==", "!=", ">", ">="]
NUMBERS = [True, 2, 300, -1, 2.5, 1 + 2j, np.float64(1.5), np.float32(2), np.int8(3), [1.5, 2, 3]]


def positive(dtype, seed):
    return np.abs(sample(3, dtype, seed)).astype(dtype) + dtype.type(1)


@pytest.mark.parametrize("symbol", OPERATORS + COMPARISONS)
def test_every_pair_of_types(symbol):
    for left, right in itertools.product(TYPES, TYPES):
        check(f"a {symbol} b", CPU, a=positive(left, 1), b=positive(right, 2))


@pytest.mark.parametrize("symbol", OPERATORS + COMPARISONS)
def test_numbers_and_lists_on_either_side(symbol):
    for dtype, number in itertools.product(TYPES, NUMBERS):
        if symbol != "**" or number != 300:
            check(f"a {symbol} b", CPU, a=positive(dtype, 1), b=number)
            check(f"b {symbol} a", CPU, a=positive(dtype, 1), b=number)


@pytest.mark.parametrize("name", ["add", "sub", "truediv", "floordiv", "pow", "or", "lshift"])
def test_in_place(name):
    for left, right in itertools.product(TYPES, TYPES):
        check(f"a.__i{name}__(b)", CPU, a=positive(left, 1), b=positive(right, 2))


def test_on_a_device(device):
    agrees("(a / 2 + b) * 0.5", device, a=sample(5, "i4"), b=sample(5, "f4"))


def test_an_ndarray_wins_over_an_array():
    mine, plain = fnp.asarray([1, 2]), ferry.asarray([1, 2])
    for result in (mine / plain, plain / mine):
        assert type(result) is fnp.ndarray
        assert result.dtype is np.dtype("f8")
    assert type(plain / plain) is ferry.Array
    for result in (mine[0], mine[:1], mine.T, -mine, ferry.sum(mine), ferry.concat([plain, mine])):
        assert type(result) is fnp.ndarray


def test_what_numpy_gives_as_a_scalar_is_a_value(device):
    with device:
        x = fnp.asarray([1, 2, 3])
    for total in (x[0], x[0] * 1, ferry.min(x)):
        kept = total
        total /= 2
        assert (kept.item(), total.item()) == (1, 0.5)
        assert {1: "found"}[kept] == "found"


def test_a_view_with_no_axes_writes_through(device):
    with device:
        x = fnp.asarray([1, 2, 3])
    for view in (x[0, ...], x[:1].reshape(()), ferry.squeeze(x[:1], 0)):
        view += 1
        with pytest.raises(TypeError, match="unhashable"):
            hash(view)
    assert x.tolist() == [4, 2, 3]


def test_an_integer_is_rounded_to_the_float_that_it_meets():
    for dtype, number in ("f2", 2049), ("f4", 2**24 + 1), ("f8", 2**53 + 1):
        agrees("a == n, n > a, a - n", CPU, a=np.array([number], dtype), n=number)


def test_other_objects_equal_no_element():
    agrees("a == None, None != a, a == ..., a != 'text'", CPU, a=sample(3))


def test_a_real_array_is_its_own_real_part():
    x = fnp.ones(3)
    assert x.real is x
    with pytest.raises(TypeError, match="imaginary"):
        x.imag = 1


def test_a_subclass_has_no_instances():
    with pytest.raises(NotImplementedError, match="subclass"):
        type("Mine", (fnp.ndarray,), {})(3)
