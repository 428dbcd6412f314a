"""Every ufunc, with its options and its methods, against NumPy's."""

import itertools
import pickle

import ferry
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import TYPES, agrees, check, refuses, sample

CPU = ferry.Device("cpu")
ALIASES = [
    name
    for name, value in vars(np).items()
    if isinstance(value, np.ufunc) and value.signature is None and name != "isnat"
]
NAMES = sorted({getattr(np, name).__name__ for name in ALIASES})
BINARY = [name for name in NAMES if getattr(np, name).nin == 2]
FOLDING = [name for name in BINARY if getattr(np, name).nout == 1 and name != "ldexp"]
SPECIAL = np.array([0, -0.0, 1, -1.5, 2, 1e-310, 1e300, np.inf, -np.inf, np.nan])


def call_of(name):
    return f"xp.{name}(a)" if getattr(np, name).nin == 1 else f"xp.{name}(a, b)"


def without_zeros(shape, dtype, seed):
    """NumPy's integer 1 / 0 depends on the processor."""
    values = sample(shape, dtype, seed)
    return np.where(values == 0, dtype.type(1), values)


def test_names_attributes_and_pickles():
    for name in ALIASES:
        mine, theirs = getattr(fnp, name), getattr(np, name)
        assert mine is getattr(fnp, theirs.__name__) is pickle.loads(pickle.dumps(mine))
        assert (repr(mine), mine.nin, mine.identity) == (repr(theirs), theirs.nin, theirs.identity)
        assert set() < set(mine.types) <= set(theirs.types)


@pytest.mark.parametrize("name", NAMES)
def test_every_type(name):
    """The second call of each goes by the plan that the first has left."""
    for dtype, seed in itertools.product(TYPES, (1, 2)):
        check(call_of(name), CPU, a=without_zeros(7, dtype, seed), b=sample(7, dtype, 9))


@pytest.mark.parametrize("name", BINARY)
def test_mixed_types_and_numbers(name):
    arrays = [np.array([1, 2, 3], code) for code in "?bLfD"]
    numbers = [True, 3, 1.5, np.int16(2), np.float64(2)]
    for a, b in itertools.product(arrays, arrays + numbers):
        check(call_of(name), CPU, a=a, b=b)
    for a, b in itertools.product(numbers, [*arrays[1::2], 2]):
        check(call_of(name), CPU, a=a, b=b)


@pytest.mark.parametrize("name", NAMES)
def test_special_values(name):
    a, b = (each.ravel() for each in np.meshgrid(SPECIAL, SPECIAL))
    operands = (a, b)[: getattr(np, name).nin]
    if "d" * len(operands) in (loop.split("-")[0] for loop in getattr(np, name).types):
        with np.errstate(all="ignore"):
            expected = np.array(getattr(np, name)(*operands))
        found = getattr(fnp, name)(*(fnp.asarray(each, device=CPU) for each in operands))
        found = [x.get() for x in found] if isinstance(found, tuple) else found.get()
        np.testing.assert_allclose(found, expected, 1e-13)
    else:
        check(call_of(name), CPU, a=a, b=b)


def test_the_librarys_newer_functions_on_a_device(device):
    values = {"x": sample(9), "i": sample(9, "i8"), "z": sample(9, "c16")}
    for call in [
        "xp.cbrt(x) + xp.exp2(x) + xp.fmod(x, 0.7) + xp.ldexp(x, i) + xp.logaddexp2(x, 1)",
        "xp.gcd(i, 12) + xp.lcm(i, 4) + xp.bitwise_count(i) + xp.fmod(i, 4)",
        "xp.frexp(x), xp.maximum(z, z[::-1]), xp.maximum.accumulate(i)",
    ]:
        agrees(call, device, **values)


def test_complex_numbers_are_ordered_by_their_parts():
    z = np.array([1 + 1j, 1 + 2j, 2, complex(1, np.nan), complex(np.nan, 1)])
    for name in ("less", "less_equal", "greater", "greater_equal", "maximum", "fmin"):
        agrees(f"xp.{name}.outer(z, z), xp.{name}(z, 1 + 2j)", CPU, z=z)


@pytest.mark.parametrize(
    "call",
    [
        "xp.add(x, i, x), xp.add(i, 1, out=(x,)), xp.add(1, 2, out=x), xp.sqrt(4, out=x)",
        "xp.add(x[0], 1, out=x), xp.add(x[::-1], x, out=x)",
        "xp.divide(1, x, out=x, where=i > 0), xp.negative(i, out=i, where=[1, 0, 1])",
        "xp.power(2, i, out=x, where=i >= 0)",
        "xp.add(x, 0.5, out=i, casting='unsafe'), xp.add(i, 2.5, dtype='i2', casting='unsafe')",
        "xp.add(i, i, dtype='f4'), xp.add(i, 1, signature='dd->d'), xp.add(1, 2, dtype='u1')",
        "xp.add(x, 1.0, casting='no'), xp.add(x, x, casting='equiv'), xp.less(x, 1, dtype=bool)",
        "xp.divmod(i, 4, out=(None, i)), xp.modf(x, x, None)",
        "xp.add(x, 1, order='F').flags.f_contiguous, xp.add(x.T, 1, order='C').flags.c_contiguous",
        "xp.less(i, 2**40), xp.equal(-(2**70), i), xp.less(1, 2), i < 2**70, i != -(2**40)",
        "xp.less(i.astype('u8'), i), xp.sqrt(2), xp.hypot(3.0, 4), xp.exp([1, 2])",
        "xp.sign(xp.asarray([complex(np.inf, 2), complex(np.nan, -np.inf), 3j, 0]))",
        "xp.logical_and(x, 2.5), xp.subtract.outer(i, [1, 2]), (i > 0) ** 2, i**3",
    ],
)
def test_options(call):

    agrees(call, CPU, x=sample((2, 3)), i=sample((2, 3), "i4"))


@pytest.mark.parametrize(
    "call",
    [
        *("xp.add(x)", "xp.add(x, x, x, x)", "xp.add(x, x, x, out=x)", "xp.add(x, x, shape=1)"),
        *("xp.add(x, 1, out=i)", "xp.add(x, 1, out=x[0])", "xp.add(x, 1, out=(x, x))"),
        *(
            "xp.add(x, 1, out=[1])",
            "xp.add(x, 1, x, where=i)",
            "xp.add(x, x.T)",
            "xp.modf(x, out=x)",
        ),
        *("xp.add(x, i, casting='no')", "xp.add(x, 1, casting='any')", "xp.add(x, 1, order='Z')"),
        *("xp.add(x, 1, dtype='i4')", "xp.add(i, 2**40)", "xp.power(i, -1)", "2 ** (i - 9)"),
        *("xp.sqrt.reduce(x)", "xp.less.reduce(x)", "xp.subtract.reduce(x, None)"),
        *("xp.maximum.reduce(x[:0])", "xp.maximum.reduce(x, where=x > 0)", "xp.add.reduce(x, 2)"),
        *("xp.add.accumulate(x, None)", "xp.add.accumulate(x[0, 0])", "xp.add.at(x, [0])"),
        *("xp.add.at(x, [2], 1)", "xp.maximum.at(x, i[0] + 99, 1)", "xp.add.at(x, [0, 1], [1, 2])"),
        *("xp.add.reduceat(x, [2])", "xp.add.reduceat(x, [-1])", "xp.add.reduceat(x, i)"),
    ],
)
def test_refusals(call):
    refuses(call, CPU, x=sample((2, 3)), i=sample((2, 3), "i4"))


@pytest.mark.parametrize("name", FOLDING)
def test_methods(name):
    calls = [
        "f.reduce(a), f.reduce(a, -1, keepdims=True), f.reduce(a[:1]), f.reduce(a[0])",
        "f.reduce(a, 1, initial=1, where=a.real > 1), f.reduce(a[:0], initial=1)",
        "f.reduce(a, None)",
        "f.reduce(a[:0])",
        "f.accumulate(a), f.accumulate(a, 1), f.accumulate(a[:0])",
        "f.reduceat(a, [0, 3, 1, 1, 4], 1)",
        "f.at(a, ([0, 2, 0, -3, 0], [1, 1, 1, 1, 4]), a[1])",
    ]
    for call, dtype in itertools.product(calls, ("?", "i2", "f8")):
        a = (np.abs(sample((3, 5), "f8")) / 2 + 1).astype(dtype)
        check(call.replace("f.", f"xp.{name}."), CPU, a=a if dtype != "?" else sample((3, 5), "?"))


@pytest.mark.parametrize(
    "key", ["i", "(i, i)", "(slice(None), i)", "x > 0", "(..., 1)", "2", "(i[:, None], i)", "i[:0]"]
)
def test_at_takes_any_subscript(key):
    for name, value in ("add", "2.5"), ("multiply", "1.1"), ("minimum", "0"), ("divide", "2"):
        values = {"x": sample((4, 4)), "i": np.array([3, 0, -1, 3, 1, 3, 3])}
        agrees(f"xp.{name}.at(x.T, {key}, {value})", CPU, **values)
        agrees(f"xp.negative.at(x, {key})", CPU, **values)


def test_long_runs_on_a_device(device):
    values = {"x": sample(9), "v": sample(3000), "i": sample(3000, "i8")}
    agrees("xp.maximum.at(x, i % 9, v), xp.subtract.at(x, i % 9, v)", device, **values)
    agrees("xp.logaddexp.at(x, i % 9, v)", device, **values)
    agrees("xp.add.reduceat(v, [0, 7, 2000]), xp.hypot.reduce(v)", device, **values)


def test_a_step_of_at_is_stored_in_the_arrays_type():
    agrees("xp.add.at(i, [0, 0, 0], 0.6), xp.add.at(i[1, ...], (), 2)", CPU, i=np.array([1, 2]))


def test_a_number_may_be_cast_equiv():
    assert fnp.add(fnp.ones(1, "f4"), 1.0, casting="equiv").tolist() == [2]


def test_calls_stay_fused(device):
    x = fnp.asarray(sample(5000), device=device)
    before = device.counters.launches
    y = fnp.fmax(fnp.sinc(x), fnp.clip(fnp.degrees(x), 0, 1)) * fnp.isclose(x, 1)
    assert device.counters.launches == before
    assert y.shape == x.shape


def test_bfloat16_keeps_its_type():
    x = fnp.asarray(ferry.asarray([1, 4], dtype=ferry.bfloat16, device=CPU))
    result = fnp.maximum(fnp.sqrt(x), 1.5)
    assert (result.dtype, result.tolist()) == (ferry.bfloat16, [1.5, 2])


def test_a_masked_array_keeps_its_mask():
    masked, x = np.ma.array([1.0, 2], mask=[0, 1]), fnp.asarray([1, 2], device=CPU)
    for result in (fnp.add(masked, x), x + masked, masked + x):
        assert result.tolist() == [2, None]
