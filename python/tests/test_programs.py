"""Seeded random programs, run side by side in NumPy and Ferry, which must agree exactly."""

import operator

import ferry
import numpy as np
from hypothesis import HealthCheck, given, seed, settings, strategies as st
from hypothesis.extra import numpy as arrays

OPERATORS = [operator.add, operator.sub, operator.mul]
IN_PLACE = [operator.iadd, operator.isub, operator.imul]
SHAPES = arrays.array_shapes(min_dims=1, max_dims=4, min_side=1, max_side=4)


def run(check, device, on_cpu, on_drivers):
    """Drivers get fewer examples, as each new kernel takes up to a second to compile."""
    options = settings(
        max_examples=on_cpu if device == "cpu" else on_drivers,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    with np.errstate(all="ignore"):
        seed(2025)(options(given(st.data())(check)))()


def same(result, expected):
    np.testing.assert_array_equal(ferry.to_numpy(result), np.asarray(expected), strict=True)


def draw_values(draw, shape, dtype):
    generator = np.random.default_rng(draw(st.integers(0, 1000)))
    return np.asarray(generator.uniform(-20, 20, shape)).astype(dtype)


def draw_step(draw, values):
    """A function of a namespace and its list of arrays, which gives a new array."""
    i = draw(st.integers(0, len(values) - 1))
    x = values[i]
    j = draw(st.sampled_from([n for n, y in enumerate(values) if y.shape == x.shape]))
    combine = draw(st.sampled_from(OPERATORS))
    update = draw(st.sampled_from(IN_PLACE))
    number = draw(st.integers(-3, 3))
    key = draw(arrays.basic_indices(x.shape, min_dims=1, max_dims=4, allow_newaxis=True))
    axis = draw(st.integers(-x.ndim, x.ndim - 1))

    def assign(xp, v):
        v[i][key] = xp.flip(v[j], axis=axis)[key] + number
        return v[i]

    steps = [
        lambda xp, v: combine(v[i], v[j]),
        lambda xp, v: combine(number, v[i]),
        lambda xp, v: xp.where(v[i] < number, -v[i], xp.maximum(v[i], v[j])),
        lambda xp, v: v[i][key],
        lambda xp, v: v[i].T,
        lambda xp, v: xp.flip(v[i], axis=axis),
        lambda xp, v: update(v[i], v[j]),
        assign,
        lambda xp, v: xp.concat([v[i], v[j]], axis=axis),
        lambda xp, v: xp.roll(v[i], number, axis=axis),
        lambda xp, v: v[i][v[j] > number],
        lambda xp, v: xp.sort(v[i], axis=axis),
    ]
    if x.size > 0:
        steps.append(lambda xp, v: v[i] - v[j].max(axis=axis, keepdims=True))
    if x.dtype.kind == "i":
        steps.append(lambda xp, v: v[i].sum(axis=axis, dtype=v[i].dtype, keepdims=True))
        steps.append(lambda xp, v: xp.cumulative_sum(v[i], axis=axis, dtype=v[i].dtype))
        steps.append(lambda xp, v: v[i] // v[j] + v[i] % v[j])
    return draw(st.sampled_from(steps))


def test_programs_of_views_writes_and_arithmetic(device):
    def check(data):
        dtypes = ["int32", "float32"] + ["int8", "int64", "float64"] * (device == "cpu")
        shape, dtype = data.draw(SHAPES), data.draw(st.sampled_from(dtypes))
        expected = [draw_values(data.draw, shape, dtype) for _ in range(2)]
        results = [ferry.asarray(x, device=device) for x in expected]
        for _ in range(data.draw(st.integers(3, 10))):
            step = draw_step(data.draw, expected)
            expected.append(step(np, expected))
            results.append(step(ferry, results))
        for result, value in zip(results, expected, strict=True):
            same(result, value)

    run(check, device, on_cpu=300, on_drivers=12)


def draw_key(draw, shape):
    parts = []
    for length in shape:
        position = st.integers(-length, length - 1)
        part = st.one_of(
            position,
            st.slices(length),
            arrays.arrays("int64", st.sampled_from([(), (2,), (3, 1)]), elements=position),
            arrays.arrays("bool", length),
            st.lists(position, min_size=2, max_size=2),
        )
        parts.append(draw(part))
    if len(shape) > 1 and draw(st.integers(0, 5)) == 5:
        parts[-2:] = [draw(arrays.arrays("bool", shape[-2:]))]
    start = draw(st.integers(0, len(parts)))
    if draw(st.booleans()):
        parts[start : start + draw(st.integers(0, 1))] = [...]
    for extra in draw(st.lists(st.sampled_from([None, True, False]), max_size=2)):
        parts.insert(draw(st.integers(0, len(parts))), extra)
    return tuple(parts)


def test_indexing_by_any_mixture(device):
    def check(data):
        expected = draw_values(data.draw, data.draw(SHAPES), "int32")
        x = ferry.asarray(expected, device=device)
        key = draw_key(data.draw, expected.shape)
        try:
            picked = expected[key]
        except IndexError:
            np.testing.assert_raises(IndexError, x.__getitem__, key)
            return
        same(x[key], picked)
        if data.draw(st.booleans()):
            move = lambda part: ferry.asarray(part, device=device)  # noqa: E731
            x[tuple(move(p) if isinstance(p, np.ndarray) else p for p in key)] = 99
            expected[key] = 99
        else:
            x[key] = expected[key] = draw_values(data.draw, picked.shape, "int32")
        same(x, expected)

    run(check, device, on_cpu=600, on_drivers=25)


def test_reshape_refuses_a_copy_where_numpy_does():
    def check(data):
        whole = np.zeros(data.draw(SHAPES))
        key = data.draw(arrays.basic_indices(whole.shape, min_dims=1))
        shape = data.draw(st.permutations([*whole[key].shape[2:], -1]))
        if whole[key].size == 0:
            return
        x = ferry.asarray(whole)[key]
        if np.shares_memory(whole[key].reshape(shape), whole):
            ferry.reshape(x, shape, copy=False)[...] = 1
            assert ferry.all(x == 1)
        else:
            np.testing.assert_raises(ValueError, ferry.reshape, x, shape, copy=False)

    run(check, "cpu", on_cpu=200, on_drivers=0)
