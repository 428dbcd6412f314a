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
    values = np.asarray(generator.uniform(-20, 20, shape)).astype(dtype)
    if values.dtype.kind in "iuf" and draw(st.booleans()):
        limits = (np.finfo if values.dtype.kind == "f" else np.iinfo)(dtype)
        ends = np.array(
            [limits.min, limits.min + 1, limits.max // 2, limits.max - 1, limits.max], dtype
        )
        values = np.where(generator.random(shape) < 0.4, generator.choice(ends, shape), values)
    return values


def draw_array(draw, values, device, kept):
    """The values in Ferry, in memory that may be, or have been, shared with NumPy."""
    way = draw(st.sampled_from(["copied", "pending", "wrapped", "exported", "once exported"]))
    if way == "wrapped" and device == "cpu":
        return ferry.asarray(np.flip(np.flip(values).copy())[...], copy=False)
    x = ferry.asarray(values, device=device)
    if way.endswith("exported"):
        share = np.asarray(x) if device == "cpu" else ferry.native.pin(x)
        kept.extend([share] * (way == "exported"))
    return x.copy() if way == "pending" else x


def draw_view(draw, shape, may_repeat=True):
    """A function that reverses, transposes or broadcasts an array of this shape, and keeps it."""
    axis = draw(st.integers(0, len(shape) - 1))
    views = [lambda xp, x: x, lambda xp, x: xp.flip(x), lambda xp, x: xp.flip(x, axis=axis)]
    if shape == shape[::-1]:
        views.append(lambda xp, x: x.T)
    if may_repeat:
        last = (slice(None),) * axis + (slice(-1, None),)
        views.append(lambda xp, x: xp.broadcast_to(x[last], shape))
    return draw(st.sampled_from(views))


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

    def swap(xp, v):
        first, last = (0,) * x.ndim, (-1,) * x.ndim
        v[i][first], v[j][last] = v[j][last], v[i][first]
        return v[i]

    view = draw_view(draw, x.shape)
    steps = [
        lambda xp, v: combine(v[i], v[i]),
        lambda xp, v: combine(v[i], view(xp, v[j])),
        lambda xp, v: update(v[i], view(xp, v[i])),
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
        steps.append(swap)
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
        kept = []
        results = [draw_array(data.draw, x, device, kept) for x in expected]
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
        dtype, kept = data.draw(st.sampled_from(["int32", "bool"])), []
        whole = draw_values(data.draw, data.draw(SHAPES), "int32")
        whole = whole > 0 if dtype == "bool" else whole
        base = draw_array(data.draw, whole, device, kept)
        key = draw_key(data.draw, whole.shape)
        view = draw_view(data.draw, whole.shape)
        try:
            picked = view(np, whole)[key]
        except IndexError:
            np.testing.assert_raises(IndexError, base.__getitem__, key)
            return
        same(view(ferry, base)[key], picked)
        view = draw_view(data.draw, whole.shape, may_repeat=False)
        x, expected = view(ferry, base), view(np, whole)
        if data.draw(st.booleans()):
            move = lambda part: draw_array(data.draw, part, device, kept)  # noqa: E731
            x[tuple(move(p) if isinstance(p, np.ndarray) else p for p in key)] = 99
            expected[key] = 99
        else:
            x[key] = expected[key] = draw_values(data.draw, picked.shape, dtype)
        same(base, whole)

    run(check, device, on_cpu=600, on_drivers=25)


def put(xp, x, indices, values, axis):
    if xp is np:
        x[(slice(None),) * axis + (indices,)] = values.copy()
    else:
        ferry.put(x, indices, values, axis)


def put_along_axis(xp, x, indices, values, axis):
    xp.put_along_axis(x, indices, values.copy() if xp is np else values, axis)


def add_at(xp, x, indices, values):
    np.add.at(x, indices, values.copy()) if xp is np else ferry.add_at(x, indices, values)


def put_masked(xp, x, mask, source):
    x[mask] = source[mask]


def test_indexing_calls_take_any_view_of_any_memory(device):
    def check(data):
        shape, kept = data.draw(SHAPES), []
        axis = data.draw(st.integers(0, len(shape) - 1))
        dtype = data.draw(st.sampled_from(["int64", "bool"] + ["uint8"] * (device == "cpu")))
        numbers = draw_values(data.draw, shape, "int64")
        expected = [numbers.astype(dtype), numbers % shape[axis], numbers % 3 == 0]
        if dtype == "bool":
            expected[0] = numbers > 0
        results = [draw_array(data.draw, x, device, kept) for x in expected]
        views = [draw_view(data.draw, shape, may_repeat=n > 0) for n in range(4)]
        line = (0,) * axis + (slice(None),) + (0,) * (len(shape) - axis - 1)
        calls = [
            lambda xp, x, y, i, m: xp.take(y, i[line], axis=axis),
            lambda xp, x, y, i, m: xp.take(i, i[line], axis=axis),
            lambda xp, x, y, i, m: xp.take_along_axis(y, i, axis=axis),
            lambda xp, x, y, i, m: xp.take_along_axis(i, i, axis=axis),
            lambda xp, x, y, i, m: xp.repeat(y, i[line], axis=axis),
            lambda xp, x, y, i, m: y[m],
            lambda xp, x, y, i, m: m[m],
            lambda xp, x, y, i, m: xp.stack(xp.nonzero(m)),
            lambda xp, x, y, i, m: xp.argsort(y, axis=axis, stable=True),
            lambda xp, x, y, i, m: xp.searchsorted(xp.sort(i[line]), i),
            lambda xp, x, y, i, m: xp.isin(y, y[line]),
            lambda xp, x, y, i, m: put(xp, x, i[line], y, axis),
            lambda xp, x, y, i, m: put_along_axis(xp, x, i, y, axis),
            lambda xp, x, y, i, m: put_masked(xp, x, m, y),
        ]
        if dtype != "bool":
            calls.append(
                lambda xp, x, y, i, m: add_at(
                    xp, x, i[(slice(None),) + (0,) * (len(shape) - 1)] % shape[0], y
                )
            )
        call = data.draw(st.sampled_from(calls))
        wanted, result = (
            call(xp, *(view(xp, a) for view, a in zip(views, [v[0], *v], strict=True)))
            for xp, v in [(np, expected), (ferry, results)]
        )
        if wanted is not None:
            same(result, wanted)
        same(results[0], expected[0])

    run(check, device, on_cpu=1000, on_drivers=25)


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
