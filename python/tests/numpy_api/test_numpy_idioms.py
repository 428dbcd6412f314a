"""Python's own idioms, as ordinary programs apply them to NumPy's scalars and arrays."""

import bisect
import collections
import fractions
import numbers

import ferry
import ferry.cupy
import ferry.numpy as fnp
import numpy as np
import pytest
from conformance import agrees, check, refuses, sample

V, M = np.array([0.5, 1, 2, 4]), sample((2, 3))


def outcome(call, xp):
    v = xp.array(V)
    names = {"bisect": bisect, "fractions": fractions, "numbers": numbers, "np": np}
    return eval(call, names | {"v": v, "count": (v > 0.7).sum(), "mean": v.mean()})


@pytest.mark.parametrize(
    "call",
    [
        *("[0] * count", "count * (1, 2)", "(v[:2] * [2, 3]).tolist()"),
        *("None in v", "'a' in v", "2 in v", "3 in v", "bisect.bisect(v, 1.5)"),
        *("mean.is_integer()", "count.is_integer()", "mean.as_integer_ratio()", "mean.hex()"),
        *("count.bit_count()", "fractions.Fraction(count)", "hasattr(v, 'is_integer')"),
        "[np.isscalar(x) for x in (mean, count, v.any(), v, v[0, ...])]",
        "[isinstance(x, numbers.Integral) for x in (mean, count, v.any(), v)]",
        "[isinstance(x, numbers.Real) for x in (mean, count, mean * 1j, v)]",
    ],
)
def test_scalars_and_arrays_serve_python_as_numpys_do(device, call):
    with device:
        result, expected = outcome(call, fnp), outcome(call, np)
    assert type(result) is type(expected)
    assert result == expected


def test_a_list_is_not_repeated_by_a_float():
    refuses("[1, 2] * v.sum()", ferry.Device("cpu"), v=V)


@pytest.mark.parametrize("view", ["s.reshape(1)", "s[None]", "s[...]", "xp.atleast_2d(s)"])
def test_a_scalar_does_not_change_with_an_array_made_of_it(device, view):
    for scalar in ("v.sum()", "v[1]"):
        agrees(f"(s := {scalar}, a := {view}, a.fill(7))", device, v=V)


@pytest.mark.parametrize(
    "write", ["s.put(0, 1)", "xp.place(s, True, 1)", "s.flat = 1", "xp.add.at(s, (), -6.5)"]
)
def test_a_scalar_that_is_written_by_name_changes_as_in_cupy(device, write):
    scalar = fnp.asarray(V, device=device).sum()
    exec(write, {"xp": fnp, "s": scalar})
    assert scalar.item() == 1


def test_an_array_with_no_axes_still_has_views(device):
    agrees("a.reshape(1).fill(7)", device, a=np.array(1.0))


@pytest.mark.parametrize("key", ["['a']", "[slice(None)]", "[0, None]", "np.array(['a'])"])
def test_an_index_of_other_things_than_numbers_is_an_index_error(key):
    x = fnp.zeros(3, device="cpu")
    with pytest.raises(IndexError):
        x[eval(key)]
    with pytest.raises(IndexError):
        x[eval(key)] = 1


@pytest.mark.parametrize("operand", ["m", "m.T", "m[::-1]", "m[0, 0]", "m[:, ::-2].T"])
@pytest.mark.parametrize("order", "KCFA")
def test_nditer_visits_in_numpys_order(operand, order):
    loop = f"xp.nditer({operand}, ['multi_index', 'f_index'], order={order!r})"
    call = f"(lambda it: [(x, it.multi_index, it.index) for x in it])({loop})"
    agrees(call, ferry.Device("cpu"), m=M)


def test_nditer_writes_and_broadcasts(device):
    def program(xp):
        m = xp.array(M)
        with xp.nditer([m, xp.array(V[:3])], op_flags=[["readwrite"], ["readonly"]]) as pairs:
            for x, factor in pairs:
                x *= factor
        it = xp.nditer(m, flags=["multi_index"], op_flags=["readwrite"])
        while not it.finished:
            it[0] += it.multi_index[1]
            it.iternext()
        return m.tolist()

    with device:
        assert program(fnp) == program(np)


def test_nditer_refuses_what_it_would_get_wrong():
    cpu = ferry.Device("cpu")
    refuses("next(xp.nditer(m)).fill(0)", cpu, m=M)
    refuses("xp.nditer([m, m[0]], op_flags=['readwrite'])", cpu, m=M)
    refuses("xp.nditer(m[:0])", cpu, m=M)
    with pytest.raises(NotImplementedError, match="external_loop"):
        fnp.nditer(M, ["external_loop"])


def test_the_namespaces_have_versions():
    assert (fnp.__version__, ferry.cupy.__version__) == (np.__version__, ferry.__version__)


def test_a_scalar_as_a_parameter_of_a_distribution_stays_on_its_device(device):
    with device:
        mean = fnp.array(V).mean()
        before = device.counters.downloads
        drawn = fnp.random.default_rng(0).normal(mean, 0, 3)
        assert device.counters.downloads == before
    assert drawn.tolist() == [V.mean()] * 3


@pytest.mark.parametrize("value", ["None", "[1, None]", "deque([1, 2])", "1j", "{}", "'a'"])
@pytest.mark.parametrize("dtype", ["f8", "i4"])
def test_an_assignment_takes_what_numpys_does(value, dtype):
    call = f"v.__setitem__(slice(2), {value})"
    check(call, ferry.Device("cpu"), v=V.astype(dtype), deque=collections.deque)


@pytest.mark.parametrize(
    "call", ["xp.array(deque([v, v]))", "xp.mean([Pair(v, v)], 1)", "v * deque(v.tolist())"]
)
def test_other_sequences_serve_as_lists_do(device, call):
    kinds = {"deque": collections.deque, "Pair": collections.namedtuple("Pair", "a b")}
    agrees(call, device, v=V, **kinds)
    v = fnp.asarray(V, device=device)
    before = device.counters.downloads
    assert eval(call, kinds | {"xp": fnp, "v": v}).device == device
    assert "tolist" in call or device.counters.downloads == before
