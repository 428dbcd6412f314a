"""The layers of neural networks against NumPy in float64."""

import math

import ferry
import numpy as np
import pytest
from ferry import nn

FLOATS = [ferry.float32, ferry.float16, ferry.bfloat16, ferry.float64]


def wide(x):
    return ferry.to_numpy(ferry.astype(x.to("cpu"), ferry.float64))


def normal(random, shape, dtype=ferry.float32, device="cpu"):
    return ferry.asarray(random.normal(size=shape), dtype=dtype).to(device)


def assert_close(array, expected, dtype=ferry.float32):
    assert array.dtype == dtype and array.shape == expected.shape
    summing = 1e-13 if dtype == ferry.float64 else 4e-6
    np.testing.assert_allclose(wide(array), expected, ferry.finfo(dtype).eps, summing)


def attend(q, k, v, mask=None, causal=False, scale=None, length=None):
    if k.ndim > 2:
        k, v = (np.repeat(x, q.shape[-3] // x.shape[-3], -3) for x in (k, v))
    scores = q @ k.swapaxes(-1, -2) * (q.shape[-1] ** -0.5 if scale is None else scale)
    if mask is not None:
        scores = np.where(mask, scores, -np.inf) if mask.dtype == bool else scores + mask
    rows, count = scores.shape[-2:]
    ends = count if length is None else np.clip(length, 0, count)[..., None, None, None]
    ends = ends - np.arange(rows)[::-1, None] * causal
    scores = np.where(np.arange(count) < ends, scores, -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True, initial=-1e300))
    return weights / np.maximum(weights.sum(-1, keepdims=True), 1) @ v


def rotate(x, positions, frequencies, interleaved):
    pairs = len(frequencies)
    first = np.arange(pairs) * (1 + interleaved)
    second = first + (1 if interleaved else pairs)
    turned = (x[..., first] + 1j * x[..., second]) * np.exp(1j * positions[..., None] * frequencies)
    result = x.copy()
    result[..., first], result[..., second] = turned.real, turned.imag
    return result


def some_ones(random, shape):
    """A shape that broadcasts to this one."""
    kept = shape[random.integers(len(shape) + 1) * random.integers(2) :]
    return tuple(n if random.integers(3) else 1 for n in kept)


@pytest.mark.parametrize("seed", range(120))
def test_attention_sweep(seed):
    random = np.random.default_rng(seed)
    batch = [(), (2,), (3, 2), (2, 1, 3)][seed % 4]
    key_heads, sharers = random.integers(1, 4), random.choice([1, 2, 3, 7])
    rows, count = random.choice([1, 2, 5, 51]), random.choice([1, 7, 100, 530 // (1 + len(batch))])
    width, value_width = random.choice([1, 5, 16, 27, 72], 2)
    types = [FLOATS[i] for i in random.choice(4, 3, p=[0.5, 0.2, 0.2, 0.1])]
    q = normal(random, (*batch, rows, key_heads * sharers, width), types[0])
    q = ferry.moveaxis(q, -2, -3)
    k = normal(random, (*some_ones(random, batch), key_heads, count + 2, width + 3), types[1])
    k = k[..., 1:-1, 2:-1]
    v = normal(random, (*some_ones(random, batch), key_heads, count, value_width), types[2])
    v = v[..., ::-1, :: random.choice([1, 1, -1])]
    options = {"causal": bool(random.integers(2)), "scale": [None, -0.3, 0.0][seed % 5 % 3]}
    if seed % 3:
        shape = some_ones(random, (*q.shape[:-1], count))
        seen = random.random(shape) < 0.7
        bias = np.where(seen, random.normal(size=shape), -np.inf).astype(
            random.choice(["f2", "f4"])
        )
        options["mask"] = np.asarray(seen) if seed % 3 == 1 else bias
    if random.integers(3) == 0:
        options["length"] = random.integers(-1, count + 2, some_ones(random, batch), np.int32)
    expected = attend(wide(q), wide(k), wide(v), **options)
    assert_close(nn.attention(q, k, v, **options), expected, ferry.result_type(q, k, v))


@pytest.mark.parametrize("seed", range(60))
def test_rotary_sweep(seed):
    random = np.random.default_rng(seed)
    dtype = FLOATS[seed % 4]
    rows = tuple(random.integers(1, 4, random.integers(1, 6)))
    pairs, rest = random.choice([1, 3, 32, 70]), random.choice([0, 0, 1, 80])
    x = normal(random, (*rows[::-1], 2 * pairs + rest), dtype)
    x = ferry.permute_dims(x, (*range(len(rows))[::-1], len(rows)))
    reach = 30 if dtype == ferry.float64 else 900_000
    start = int(random.integers(-reach, reach))
    options = {"interleaved": bool(random.integers(2))}
    if seed % 3:
        options["positions"] = random.integers(0, reach, some_ones(random, rows))
    positions = np.asarray(start + options.get("positions", np.arange(rows[-1])))
    if random.integers(2):
        options["frequencies"] = random.normal(size=pairs).astype(random.choice(["f2", "f4", "f8"]))
        frequencies = options["frequencies"].astype(float)
    else:
        options |= {"base": random.choice([1, 100.5, 5e5]), "width": 2 * pairs}
        frequencies = options["base"] ** (-np.arange(pairs) / pairs)
    expected = rotate(wide(x), positions, frequencies, options["interleaved"])
    assert_close(nn.rotary(x, start, **options), expected, dtype)


def test_normalisations(device):
    random = np.random.default_rng(1)
    x = normal(random, (3, 4, 50), device=device)
    weight, bias = (normal(random, 50, ferry.bfloat16, device) for _ in range(2))
    values = wide(x)
    expected = values / np.sqrt((values**2).mean(-1, keepdims=True) + 0.5) * wide(weight)
    assert_close(nn.rms_norm(x, weight, eps=0.5), expected)
    values = values - values.mean(-1, keepdims=True)
    expected = values / np.sqrt(values.var(-1, keepdims=True) + 1e-5) * wide(weight) + wide(bias)
    assert_close(nn.layer_norm(x, weight, bias), expected)


def test_an_epsilon_of_zero_is_not_the_default():
    assert_close(nn.rms_norm(ferry.asarray([1e-4, -1e-4]), eps=0), np.array([1.0, -1.0]))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("norm", [nn.rms_norm, nn.layer_norm])
def test_without_an_epsilon_a_norm_ignores_the_size_of_a_row(norm, dtype):
    limits = np.finfo(dtype)
    row = np.array([1, -1, -1, -0.5, -1, -0.75])
    sizes = 2.0 ** np.arange(limits.minexp + 8, limits.maxexp)
    x = ferry.asarray((np.append(sizes, limits.max)[:, None] * row).astype(dtype))
    row = row - row.mean() * (norm is nn.layer_norm)
    expected = np.broadcast_to(row / np.sqrt((row**2).mean()), x.shape)
    assert_close(norm(x, eps=0), expected, x.dtype)


@pytest.mark.parametrize(("size", "eps"), [(1e-25, 1e-50), (1e19, 1e38), (1e20, 1e40)])
def test_an_epsilon_counts_where_the_squares_do_not_fit(size, eps):
    x = ferry.asarray([[size, 3 * size], [0, 0]], dtype=ferry.float32)
    assert_close(nn.rms_norm(x, eps=eps), np.array([[1, 3], [0, 0]]) / math.sqrt(6))


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_rows_of_equal_elements(dtype):
    values = np.array([1e5, 1e9, 1e12, 1e30, np.finfo(dtype).min], dtype)[:, None]
    for width in [*range(1, 60), 1000, 3001, 20001]:
        x = ferry.asarray(values.repeat(width, 1))
        assert not ferry.any(nn.layer_norm(x))
        assert_close(nn.rms_norm(x), np.sign(wide(x)), x.dtype)


@pytest.mark.parametrize("norm", [nn.rms_norm, nn.layer_norm])
def test_what_pytorch_means_otherwise_is_refused(norm):
    x = ferry.ones((2, 4))
    for shape in [(4,), [4], x.shape]:
        with pytest.raises(TypeError, match="the weight, not a shape"):
            norm(x, shape, ferry.ones(4))
    with pytest.raises(TypeError, match="NoneType"):
        norm(x, eps=None)
    assert_close(norm(x, [0.0, 0, 0, 0]), np.zeros((2, 4)))


def test_activations(device):
    values = np.linspace(-4, 4, 33)
    x = ferry.asarray(values, dtype=ferry.float32, device=device)
    exact = values * [math.erfc(-value / math.sqrt(2)) / 2 for value in values]
    rough = values * (1 + np.tanh(math.sqrt(2 / math.pi) * (values + 0.044715 * values**3))) / 2
    results = [nn.gelu(x), nn.gelu(x, approximate="tanh"), nn.silu(x), ferry.rsqrt(x + 5)]
    expected = [exact, rough, values / (1 + np.exp(-values)), (values + 5) ** -0.5]
    for result, reference in zip(results, expected, strict=True):
        assert_close(result, reference)


def test_a_recorded_step_attends_to_a_growing_cache(device):
    tokens = normal(np.random.default_rng(2), (2, 6, 8), device=device)
    cache = ferry.full((2, 9, 8), ferry.nan, device=device)
    outputs = ferry.zeros((2, 6, 8), device=device)
    position = ferry.zeros(1, dtype=ferry.int64, device=device)
    with ferry.record(device) as step:
        x = nn.rotary(ferry.take(tokens, position, axis=1, mode="clip"), positions=position)
        cache[...] = ferry.where(ferry.arange(9, device=device)[:, None] == position, x, cache)
        y = nn.attention(x, cache, cache, length=position[0] + 1)
        outputs[...] = ferry.where(ferry.arange(6, device=device)[:, None] == position, y, outputs)
        position += 1
    step.replay(6)
    turned = rotate(wide(tokens), np.arange(6), 1e4 ** (-np.arange(4) / 4), False)
    assert_close(outputs, attend(turned, turned, turned, causal=True))


def test_bad_options():
    x = ferry.ones((2, 4))
    with pytest.raises(ValueError, match="approximate is one of"):
        nn.gelu(x, approximate="erf")
    for options in ({"base": 0}, {"width": 0}):
        with pytest.raises(ValueError, match="may be 0"):
            nn.rotary(x, **options)
